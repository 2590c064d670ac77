package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.csv.CsvTable;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.LayoutException;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.xlsx.Sheets;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds a file's options for init, by reading it and applying what each {@link LayoutException} suggests. */
final class FileProbe {
    private static final int MOST_TRIES = 6;

    private final DataFile file;
    private final List<String> findings = new ArrayList<>();
    private ReadOptions options;
    private List<String> names = List.of();

    private FileProbe(DataFile file, Optional<String> sheet, Optional<Charset> encoding) {
        this.file = file;
        options = new ReadOptions(
                Optional.empty(),
                Optional.empty(),
                encoding,
                Optional.empty(),
                List.of(),
                Optional.empty(),
                sheet,
                Optional.empty(),
                LayoutOptions.NONE);
    }

    /** If no option helps it gives the usual ones, and staging the file then names the fault. */
    static ListedTable.DetectedOptions of(DataFile file, Optional<String> sheet) {
        if (!Set.of(FileFormat.CSV, FileFormat.TSV, FileFormat.XLSX).contains(file.format())) {
            return ListedTable.DetectedOptions.USUAL;
        }
        // init falls back on the same encoding for a file that is not UTF-8.
        return new FileProbe(file, sheet, Optional.empty())
                .layout()
                .or(() -> new FileProbe(file, sheet, Optional.of(Charset.forName("windows-1252"))).layout())
                .orElse(ListedTable.DetectedOptions.USUAL);
    }

    private Optional<ListedTable.DetectedOptions> layout() {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            try {
                RawTable table = table();
                if (options.layout().quote().isEmpty() && hasNamesInApostrophes(table)) {
                    findings.add(file.name() + " has its cells between apostrophes.");
                    options = options.with(options.layout().withQuote('\''));
                } else if (splitsEvenly(table) || options.layout().quoteMark() != LayoutOptions.NO_QUOTE) {
                    return Optional.of(new ListedTable.DetectedOptions(
                            options.layout(), options.skip(), names, findings, table.warnings()));
                } else {
                    break;
                }
            } catch (LayoutException e) {
                findings.add(e.finding());
                options = e.suggestedOptions();
                if (!options.layout().hasHeader() && names.isEmpty()) {
                    names = IntStream.rangeClosed(1, e.cells())
                            .mapToObj(cell -> "column_" + cell)
                            .toList();
                }
            } catch (LoadstarException unreadable) {
                break;
            }
        }
        return Optional.empty();
    }

    private RawTable table() {
        SourceSpec spec = new SourceSpec("files", new Origin.Local(file.name()), options, names, false, false);
        return file.format() == FileFormat.XLSX ? Sheets.read(file, spec, sheet -> sheet) : new CsvTable(file, spec);
    }

    private static boolean hasNamesInApostrophes(RawTable table) {
        return table.delimiter().isPresent()
                && table.fields().stream().allMatch(field -> field.name().matches("'.*'"));
    }

    /** Whether every line has a cell for each field, without which {@code quote: none} is no remedy. */
    private static boolean splitsEvenly(RawTable table) {
        if (table.delimiter().isEmpty()) {
            return true;
        }
        boolean even = true;
        try (Records records = table.records(Set.of())) {
            for (var cells = records.next(); cells != null; cells = records.next()) {
                even &= cells.length == table.fields().size();
            }
        }
        return even;
    }
}
