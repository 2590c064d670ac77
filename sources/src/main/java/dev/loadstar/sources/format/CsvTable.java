package dev.loadstar.sources.format;

import dev.loadstar.sources.engine.Engine;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** A comma-separated file in UTF-8, with a header. */
public final class CsvTable implements RawTable {
    /**
     * Nothing is left to DuckDB's guesses. It forgives a surplus field that reads as NULL, which would let a shifted
     * row through, so NULL is given a spelling that no cell can have.
     */
    private static final String OPTIONS =
            "auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"',"
                    + " strict_mode = true, nullstr = chr(10), allow_quoted_nulls = false, compression = 'none',"
                    + " hive_partitioning = false";

    private final DataFile file;
    private final List<Field> fields;
    private final boolean plainHeader;

    public CsvTable(DataFile file) {
        this.file = file;
        try (CsvRecords records = new CsvRecords(file, position -> true)) {
            List<String> names = records.header();
            fields = names.stream().map(name -> Field.of(name, Type.TEXT)).toList();
            plainHeader = records.line() == 1 && names.stream().noneMatch(name -> name.matches("(?s).*[\"\r\n].*"));
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean isPlainText() {
        return true;
    }

    @Override
    public Optional<Relation> relation() {
        // DuckDB skips the header by looser rules than it reads rows by.
        if (!plainHeader) {
            return Optional.empty();
        }
        StringJoiner columns = new StringJoiner(", ", "{", "}");
        List<Relation.Cell> cells = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            columns.add("'c" + i + "': 'varchar'");
            cells.add(new Relation.Cell("c" + i, false));
        }
        String from = "read_csv(" + Engine.path(file.path()) + ", columns = " + columns + ", " + OPTIONS + ")";
        if (fields.size() == 1) {
            // With one column, DuckDB cannot tell a blank line from an empty cell.
            from = "(from " + from + " where case when trim(c0, ' ') <> '' then true else error('blank') end)";
        }
        return Optional.of(new Relation(from, cells, Optional.empty()));
    }

    @Override
    public Records records(Set<Integer> wanted) {
        CsvRecords records = new CsvRecords(file, wanted::contains);
        try {
            records.header();
            return records;
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
    }
}
