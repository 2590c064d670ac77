package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.duckdb.SharedDuckDb;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Reads a source as core would, into lists of written values. */
record Reading(
        Path project,
        Origin origin,
        ZoneId zone,
        boolean rejects,
        ReadOptions options,
        List<String> declared,
        boolean hides) {
    Reading(Path project, Origin origin, ZoneId zone, boolean rejects) {
        this(project, origin, zone, rejects, ReadOptions.NONE, List.of(), false);
    }

    /** Rows as their values joined by bars, the row's number last. */
    record Result(List<String> rows, List<String> rejects) {}

    static Reading of(Path project, String path) {
        return new Reading(project, new Origin.Local(path), ZoneOffset.UTC, false);
    }

    static Reading csv(Path project, String content) throws IOException {
        Files.writeString(project.resolve("t.csv"), content);
        return of(project, "t.csv");
    }

    static Reading parquet(Path project, String select) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + select + ") to "
                    + SharedDuckDb.literal(project.resolve("t.parquet").toString()));
        }
        return of(project, "t.parquet");
    }

    Reading in(String otherZone) {
        return new Reading(project, origin, ZoneId.of(otherZone), rejects, options, declared, hides);
    }

    Reading rejecting() {
        return new Reading(project, origin, zone, true, options, declared, hides);
    }

    Reading with(ReadOptions otherOptions, List<String> names, boolean hidesColumns) {
        return new Reading(project, origin, zone, rejects, otherOptions, names, hidesColumns);
    }

    Source source() {
        return ServiceLoader.load(SourceProvider.class)
                .findFirst()
                .orElseThrow()
                .open(
                        new SourceSpec("things", origin, options, declared, hides, rejects),
                        new SourceContext(project, zone, false, Progress.SILENT))
                .orElseThrow();
    }

    List<Unit> units() {
        return source().units(List.of());
    }

    List<Field> fields() {
        Source source = source();
        return source.describe(source.units(List.of()).get(0));
    }

    /** Reads the first fields as the given types, each of which may be followed by {@code =} and a pattern. */
    Result read(ReadMode mode, String... types) {
        return read(mode, new ArrayList<>(), types);
    }

    /** The careful read's warnings, which the fast one must give too if it reads the file. */
    List<String> warnings(String... types) {
        List<String> careful = new ArrayList<>();
        read(ReadMode.CAREFUL, careful, types);
        if (attempt(ReadMode.FAST, types).isPresent()) {
            List<String> fast = new ArrayList<>();
            read(ReadMode.FAST, fast, types);
            assertThat(fast).isEqualTo(careful);
        }
        return careful;
    }

    private Result read(ReadMode mode, List<String> warnings, String... types) {
        List<Mapping> mappings = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            String[] parts = types[i].split("=", 2);
            columns.add(new Column("c" + i, Type.parse(parts[0]).orElseThrow()));
            mappings.add(new Mapping(
                    columns.get(i), Optional.of(i), Stream.of(parts).skip(1).findFirst()));
        }
        columns.add(Table.ROW);
        try (Source source = source();
                Read read = source.open(source.units(List.of()).get(0), mappings, mode)) {
            Result result = new Result(
                    drain(read.rows(), columns),
                    read.rejects().map(rows -> drain(rows, Read.REJECT_COLUMNS)).orElse(List.of()));
            read.verify();
            warnings.addAll(read.warnings());
            return result;
        }
    }

    /** The rows, which the fast read must be able to read, and the careful one must read alike. */
    List<String> rows(String... types) {
        List<String> rows = read(ReadMode.FAST, types).rows();
        assertThat(read(ReadMode.CAREFUL, types).rows()).isEqualTo(rows);
        return rows;
    }

    /** What a read gives, or nothing if it fails on the data. */
    Optional<Result> attempt(ReadMode mode, String... types) {
        try {
            return Optional.of(read(mode, types));
        } catch (LoadstarException e) {
            assertThat(e.fault()).isEqualTo(Fault.DATA);
            return Optional.empty();
        }
    }

    /** The careful read's message about data that the fast one must not let through. */
    String failure(String... types) {
        assertThat(attempt(ReadMode.FAST, types)).isEmpty();
        return message(Fault.DATA, () -> read(ReadMode.CAREFUL, types));
    }

    static String message(Fault fault, Runnable action) {
        LoadstarException failure = org.junit.jupiter.api.Assertions.assertThrows(LoadstarException.class, action::run);
        assertThat(failure.fault()).as(failure.getMessage()).isEqualTo(fault);
        return failure.getMessage();
    }

    static List<String> drain(Rows rows, List<Column> columns) {
        List<String> lines = new ArrayList<>();
        try (Batches batches = rows.batches()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    StringJoiner line = new StringJoiner("|");
                    for (int i = 0; i < columns.size(); i++) {
                        line.add(
                                batch.isNull(i, row)
                                        ? "NULL"
                                        : written(batch, i, row, columns.get(i).type()));
                    }
                    lines.add(line.toString());
                }
            }
        }
        return lines;
    }

    private static String written(Batch batch, int column, int row, Type type) {
        return switch (type.kind()) {
            case TEXT -> batch.getText(column, row);
            case INTEGER, BOOLEAN -> Long.toString(batch.getLong(column, row));
            case DOUBLE -> Double.toString(batch.getDouble(column, row));
            case DECIMAL -> batch.getDecimal(column, row).toPlainString();
            case DATE -> LocalDate.ofEpochDay(batch.getLong(column, row)).toString();
            case TIME -> Values.format(LocalTime.ofNanoOfDay(batch.getLong(column, row) * 1000));
            case TIMESTAMP ->
                Values.format(LocalDate.EPOCH.atStartOfDay().plus(batch.getLong(column, row), ChronoUnit.MICROS));
        };
    }
}
