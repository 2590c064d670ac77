package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.FastPathDeclined;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The careful read: it parses every cell, and names each bad row in a failure or among the rejects. */
public sealed class CarefulRead implements Read permits FetchedRead {
    /** Marks a fetched cell whose bytes are not text. No good value has a NUL. */
    public static final String NOT_TEXT = "\0bytes ";

    private static final int MOST_EXAMPLES = 5;
    private static final int LONGEST_ROW_SHOWN = 400;

    /** A staged column that the file has. If it is lenient, a bad value in it is NULL. */
    private record BoundColumn(
            int column, int field, Type type, boolean lenient, CellReader reader, CellReader valueReader) {}

    private final SourceSpec spec;
    private final String file;
    private final RawTable table;
    private final Runnable verify;
    private final List<String> names;
    private final List<Mapping> columns;
    private final int width;
    private final NotationScan notationScan;
    private final Map<String, Notation> notations = new HashMap<>();
    private final NullSpellings nulls;
    private final List<BoundColumn> bindings = new ArrayList<>();
    private final List<String> examples = new ArrayList<>();
    private final Set<String> remedies = new LinkedHashSet<>();
    private final boolean database;
    private final Map<BoundColumn, Long> nulledCounts = new TreeMap<>(Comparator.comparingInt(BoundColumn::column));
    private @Nullable RejectSpool spool;
    private long rowNumber;
    private long badRows;
    private long lastBad;
    private boolean badCells;
    private boolean isPiece;

    /** Messages call the table {@code file}, and {@code verify} fails if it has changed. */
    public CarefulRead(
            SourceSpec spec,
            String file,
            RawTable table,
            NotationScan notationScan,
            List<Mapping> columns,
            ZoneId zone,
            Runnable verify) {
        this.spec = spec;
        this.file = file;
        this.table = table;
        this.verify = verify;
        List<Field> fields = table.fields();
        names = Lists.map(fields, Field::name);
        this.columns = columns;
        width = columns.size();
        database = spec.origin() instanceof Origin.Database || spec.origin() instanceof Origin.Documents;
        this.notationScan = notationScan;
        nulls = new NullSpellings(spec.options().nulls());
        for (int i = 0; i < width; i++) {
            Mapping mapping = columns.get(i);
            if (mapping.field().isPresent()) {
                int field = mapping.field().get();
                Type sourceType = table.hasTypedCells()
                        ? Type.TEXT
                        : fields.get(field).type().orElse(Type.TEXT);
                Type type = mapping.cellType();
                Optional<Notation> notation = sourceType.equals(Type.TEXT)
                                && mapping.format().isEmpty()
                        ? notationScan.notation(field, type, mapping.cells().locale())
                        : Optional.empty();
                notation.filter(any -> !mapping.isOffset()).ifPresent(learnt -> {
                    learnt.fallBackOn(mapping.convention());
                    notations.put(mapping.column().name(), learnt);
                });
                // What a document stores as a timestamp is an instant, and has been moved to the model's zone.
                Mapping stored =
                        spec.origin() instanceof Origin.Documents ? mapping.withCells(CellFormat.NONE) : mapping;
                bindings.add(new BoundColumn(
                        i,
                        field,
                        type,
                        // A database is read again once the model uses the column, so its bad values can wait. A file
                        // is not.
                        database && !mapping.used(),
                        new CellReader(mapping, sourceType, table.isPlainText(), zone, nulls, notation),
                        new CellReader(stored, type, false, zone, nulls, Optional.empty())));
            }
        }
    }

    /** Numbers its rows after so many others, and gives up at a bad one. */
    CarefulRead asPiece(long rowsBefore) {
        rowNumber = rowsBefore;
        isPiece = true;
        return this;
    }

    @Override
    public Rows rows() {
        return table.isLarge() ? new SharedRows(this::batches) : this::batches;
    }

    private Batches batches() {
        notationScan.requireUnambiguous(file);
        Records records =
                table.records(bindings.stream().map(BoundColumn::field).collect(Collectors.toSet()));
        return ValueBatch.batches(() -> nextGoodRow(records), records::close);
    }

    @Override
    public Map<String, Convention.Use> conventions() {
        notationScan.complete();
        Map<String, Convention.Use> uses = new HashMap<>();
        notations.forEach((column, notation) -> notation.use().ifPresent(use -> uses.put(column, use)));
        return uses;
    }

    /** Once the read is bound to fail it gives no more rows, and goes on only to count. */
    private @Nullable Object @Nullable [] nextGoodRow(Records records) {
        for (@Nullable String[] cells = records.next(); cells != null; cells = records.next()) {
            rowNumber++;
            @Nullable Object[] values = parseRow(cells, records);
            if (values != null && examples.isEmpty()) {
                return values;
            }
        }
        if (!examples.isEmpty()) {
            // A file that is still being written has a bad last row, and a retry will help.
            verify.run();
            throw failure();
        }
        return null;
    }

    private @Nullable Object @Nullable [] parseRow(@Nullable String[] cells, Records records) {
        String problem = records.problem();
        if (problem != null) {
            reject(problem, cells, records);
            return null;
        }
        if (cells.length != names.size()) {
            reject(
                    Counts.of(cells.length, "field")
                            + (spec.options().layout().hasHeader()
                                    ? " where the header has "
                                    : " where `columns` names ")
                            + names.size()
                            + (spec.hidesColumns()
                                    ? " (not shown, as the source excludes columns)"
                                    : ": " + shown(cells)),
                    cells,
                    records);
            return null;
        }
        @Nullable Object[] values = new Object[width + 1];
        String complaints = "";
        for (BoundColumn binding : bindings) {
            String cell = cells[binding.field()];
            try {
                if (database && cell != null && cell.startsWith(NOT_TEXT)) {
                    cell = cell.substring(NOT_TEXT.length());
                    cells[binding.field()] = cell;
                    throw new BadValue("is not UTF-8 text");
                }
                String value = records.value(binding.field(), binding.type());
                values[binding.column()] = value == null || (cell != null && nulls.has(cell))
                        ? binding.reader().read(cell)
                        : binding.valueReader().read(value);
            } catch (BadValue e) {
                if (columns.get(binding.column()).isOffset()) {
                    // The timestamp's own column has the complaint.
                    continue;
                }
                if (binding.lenient()) {
                    nulledCounts.merge(binding, 1L, Long::sum);
                    continue;
                }
                complaints += (complaints.isEmpty() ? "" : "; ") + "column " + Values.show(names.get(binding.field()))
                        + ": " + Values.show(cell) + " " + e.getMessage();
            }
        }
        if (!complaints.isEmpty()) {
            badCells = true;
            reject(complaints, cells, records);
            return null;
        }
        values[width] = rowNumber;
        return values;
    }

    private void reject(String detail, @Nullable String[] cells, Records records) {
        if (isPiece) {
            throw new FastPathDeclined();
        }
        badRows++;
        lastBad = rowNumber;

        if (spec.rejectsBadValues()) {
            if (spool == null) {
                spool = new RejectSpool();
            }
            spool.add(detail + records.place().map(place -> " (" + place + ")").orElse(""), rowNumber, json(cells));
        } else if (examples.size() < MOST_EXAMPLES) {
            examples.add("  " + records.place().orElse("row " + rowNumber) + ", " + detail);
            table.remedy(cells).ifPresent(remedies::add);
        }
    }

    /** The row for the rejects: a JSON object, or an array if the cells do not match the names one to one. */
    private String json(@Nullable String[] cells) {
        Map<String, @Nullable String> named = new LinkedHashMap<>();
        if (spec.hidesColumns()) {
            // In a row of the wrong width, any cell may be an excluded one.
            for (int i = 0; cells.length == names.size() && i < bindings.size(); i++) {
                int field = bindings.get(i).field();
                String name = names.get(field);
                if (!columns.get(bindings.get(i).column()).isOffset()) {
                    named.put(named.containsKey(name) ? name + " " + (field + 1) : name, cells[field]);
                }
            }
            return Json.write(named);
        }
        for (int i = 0; cells.length == names.size() && i < cells.length; i++) {
            named.put(names.get(i), cells[i]);
        }
        return Json.write(named.size() == cells.length ? named : Arrays.asList(cells));
    }

    private String shown(@Nullable String[] cells) {
        String delimiter = table.delimiter().orElse(",");
        String row = Arrays.stream(cells)
                .map(cell -> Objects.toString(cell, ""))
                .map(cell -> cell.contains(delimiter) ? '"' + cell.replace("\"", "\"\"") + '"' : cell)
                .collect(Collectors.joining(delimiter));
        StringBuilder shown = new StringBuilder();
        row.codePoints()
                .limit(LONGEST_ROW_SHOWN)
                .forEach(point -> shown.appendCodePoint(Character.isISOControl(point) ? ' ' : point));
        return shown + (shown.length() < row.length() ? "..." : "");
    }

    private LoadstarException failure() {
        long unshown = badRows - examples.size();
        return Fault.DATA.failure(file + " has bad values in " + String.format(Locale.ROOT, "%,d", badRows) + " of its "
                + Counts.of(rowNumber, "row") + ":\n" + String.join("\n", examples)
                + (unshown > 0 ? "\n  and " + Counts.of(unshown, "more row") : "")
                + "\n" + opening()
                + (spec.origin() instanceof Origin.Database ? "select around it in a `query`, " : "")
                + (badCells
                        ? "change the type or `format` under `columns`, list what means NULL under `nulls`, "
                        : table.delimiter().isPresent() ? "check its `delimiter`, `quote` and `skip`, " : "")
                + (lastBad == rowNumber && table.isPlainText() ? "leave out a footer with `skip_footer`, " : "")
                + "or give source '" + spec.name()
                + "' `bad_values: reject` to set such rows aside in loadstar_rejects.");
    }

    /** The first words of the advice. Mending is advised only where no option reads the file. */
    private String opening() {
        if (database) {
            return "Mend the data, ";
        }
        if (!remedies.isEmpty()) {
            return String.join(" ", remedies) + " Otherwise ";
        }
        return badCells || table.delimiter().isPresent() ? "To read the file, " : "Mend the file, ";
    }

    /** One warning for each unused column whose bad values became NULL, complete once the rows are read. */
    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(table.warnings());
        nulledCounts.forEach(
                (binding, count) -> warnings.add(file + ": column " + Values.show(names.get(binding.field()))
                        + " has " + Counts.of(count, "value") + " that the type " + binding.type()
                        + " cannot hold, staged as NULL since the model does not use the column."
                        + " Declare another type under `columns`, or name it under `exclude`."));
        return warnings;
    }

    @Override
    public Optional<Rows> rejects() {
        return Optional.ofNullable(spool);
    }

    @Override
    public void verify() {
        verify.run();
    }

    @Override
    public void close() {
        if (spool != null) {
            spool.close();
        }
    }
}
