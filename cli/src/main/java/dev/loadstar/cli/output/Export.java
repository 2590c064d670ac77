package dev.loadstar.cli.output;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import dev.loadstar.type.Values;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of rows. It is written under another name and then renamed, so it is either whole or as it was. */
public final class Export {
    private static final List<String> FORMATS = List.of("csv", "json", "parquet", "xlsx");

    private final Path file;
    private final String format;

    private Export(Path file, String format) {
        this.file = file;
        this.format = format;
    }

    /** The extension tells the format, and one that is named as well must agree with it. */
    public static Export to(Path file, Optional<String> named) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String format = FORMATS.stream()
                .filter(known -> name.endsWith("." + known))
                .findFirst()
                .orElseThrow(() -> refusal(file, "its name must end in .csv, .json, .parquet or .xlsx."));
        if (named.filter(other -> !other.equalsIgnoreCase(format)).isPresent()) {
            throw refusal(file, "it would not hold --format " + Values.show(named.get()) + ". Leave --format out.");
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw refusal(file, "it is a folder or a device. Name a file.");
        }
        if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw refusal(file, "its folder does not exist. Create it first.");
        }
        return new Export(file, format);
    }

    /** Returns the number of rows. */
    public long write(List<Heading> headings, Consumer<RowSink> query, Consumer<String> warnings) {
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path part = target.resolveSibling(".loadstar-" + UUID.randomUUID() + ".part");
            part.toFile().deleteOnExit();
            try {
                Files.createFile(part);
                if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(target));
                }
                long rows = fill(part, headings, query, warnings);
                Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
                return rows;
            } finally {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            throw failure(e);
        } catch (UncheckedIOException e) {
            throw failure(e.getCause());
        }
    }

    private long fill(Path part, List<Heading> headings, Consumer<RowSink> query, Consumer<String> warnings)
            throws IOException {
        if (format.equals("parquet")) {
            try (ParquetPrinter printer = new ParquetPrinter(part, headings)) {
                return pour(query, printer);
            }
        }
        try (OutputStream stream = new BufferedOutputStream(Files.newOutputStream(part))) {
            if (format.equals("xlsx")) {
                return pour(query, new XlsxPrinter(stream, headings, warnings));
            }
            Results text = new Results(stream, Style.of(false, Map.of()), file.toString());
            long rows = pour(query, format.equals("csv") ? CsvPrinter.guarded(text) : new JsonPrinter(text));
            text.flush();
            return rows;
        }
    }

    private static long pour(Consumer<RowSink> query, RowPrinter printer) {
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

    private LoadstarException failure(IOException cause) {
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new LoadstarException(Fault.ENVIRONMENT, "Cannot write " + file + ": " + reason, cause);
    }

    private static LoadstarException refusal(Path file, String reason) {
        return new LoadstarException(Fault.MODEL, "Cannot write " + file + ": " + reason);
    }
}
