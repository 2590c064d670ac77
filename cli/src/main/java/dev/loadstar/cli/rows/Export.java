package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.AtomicFile;
import dev.loadstar.cli.output.Results;
import dev.loadstar.cli.output.Style;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of rows. */
public final class Export {
    private static final List<String> FORMATS = List.of("csv", "json", "parquet", "xlsx");

    private final AtomicFile file;
    private final String format;

    private Export(AtomicFile file, String format) {
        this.file = file;
        this.format = format;
    }

    /** The extension tells the format, and one that is named as well must agree with it. */
    public static Export to(Path file, Optional<String> named) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String format = FORMATS.stream()
                .filter(known -> name.endsWith("." + known))
                .findFirst()
                .orElseThrow(() -> AtomicFile.refusal(file, "its name must end in .csv, .json, .parquet or .xlsx."));
        if (named.filter(other -> !other.equalsIgnoreCase(format)).isPresent()) {
            throw AtomicFile.refusal(
                    file, "it would not hold --format " + Values.show(named.get()) + ". Leave --format out.");
        }
        return new Export(new AtomicFile(file), format);
    }

    /** Returns the number of rows. */
    public long write(List<Heading> headings, Consumer<RowSink> query, Consumer<String> warnings) {
        return file.write(part -> fill(part, headings, query, warnings));
    }

    private long fill(Path part, List<Heading> headings, Consumer<RowSink> query, Consumer<String> warnings)
            throws IOException {
        if (format.equals("parquet")) {
            try (ParquetPrinter printer = new ParquetPrinter(part, headings)) {
                return printAll(query, printer);
            }
        }
        try (OutputStream stream = new BufferedOutputStream(Files.newOutputStream(part))) {
            if (format.equals("xlsx")) {
                return printAll(query, new XlsxPrinter(stream, headings, warnings));
            }
            Results text = new Results(stream, Style.of(false, Map.of()), file.toString());
            long rows = printAll(query, format.equals("csv") ? CsvPrinter.guarded(text) : new JsonPrinter(text));
            text.flush();
            return rows;
        }
    }

    private static long printAll(Consumer<RowSink> query, RowPrinter printer) {
        class Counting implements RowSink {
            long rows;

            @Override
            public void columns(List<String> names) {
                printer.columns(names);
            }

            @Override
            public void row(List<@Nullable Object> values) {
                printer.row(values);
                rows++;
            }
        }
        Counting sink = new Counting();
        query.accept(sink);
        printer.finish();
        return sink.rows;
    }
}
