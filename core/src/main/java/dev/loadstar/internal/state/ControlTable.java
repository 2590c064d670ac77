package dev.loadstar.internal.state;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** The name and columns of a table that the control scripts create. */
public record ControlTable(String name, List<Column> columns) {
    public static final ControlTable BATCHES = of(TableNames.BATCHES, """
            batch integer, source text, unit text, stamp text, content text, ordinal integer,
            reader text, mapping text, fields text, rows integer, rejected integer, as_of date""");
    public static final ControlTable REJECTS = of(
            "loadstar_rejects",
            "run integer, table text, reason text, file text, detail text, row integer, values text");
    public static final ControlTable OBSERVATIONS = of(
            "loadstar_observations",
            "table text, version integer, moment timestamp, derived integer, repeat_end timestamp");
    public static final ControlTable WAITING = of("loadstar_waiting", "table text, key text, rows integer");
    public static final ControlTable EXCLUSIONS = of("loadstar_exclusions", "source text, name text");
    public static final ControlTable KEPT_KEYS = of("loadstar_kept_keys", "table text, key text, member integer");
    public static final ControlTable KEPT_ROLES =
            of("loadstar_kept_roles", "table text, member integer, referrer text, role text, row integer");

    public static final ControlTable SOURCES = of(
            "loadstar_sources",
            "source text, growth text, highest_batch integer, key text, reading text, mark integer");
    public static final ControlTable PROVENANCE = of("loadstar_provenance", "source text, provenance text");
    public static final ControlTable CONVENTIONS = of("loadstar_conventions", "unit text, source text, columns text");
    public static final ControlTable WATERMARKS = of("loadstar_watermarks", "source text, last_update_time timestamp");
    public static final ControlTable TABLES = of("loadstar_tables", "name text, shape text, published text");
    public static final ControlTable DERIVED =
            of("loadstar_derived", "name text, kind text, definition text, shape text, columns text, rows integer");
    public static final ControlTable STAGED_SCHEMAS =
            of("loadstar_receipts", "source text, definition text, fields text, used text, day date");
    public static final ControlTable VERDICTS = of("loadstar_verdicts", "run integer, verdicts text");
    public static final ControlTable MIGRATIONS =
            of("loadstar_migrations", "version integer, description text, statements text");
    public static final ControlTable RUNS = of("loadstar_runs", """
            run integer, model text, status text, started_at timestamp,
            finished_at timestamp, seconds double, error text""");
    public static final ControlTable STEPS = of("loadstar_steps", """
            run integer, step integer, name text, table text, seconds double, rows integer, read integer,
            loaded integer, filtered integer, duplicates integer, rejected integer, merged integer, counts text""");

    private static ControlTable of(String name, String columns) {
        return new ControlTable(
                name,
                Stream.of(columns.split(",\\s"))
                        .map(column -> column.split(" ", 2))
                        .map(words -> new Column(words[0], Type.parse(words[1]).orElseThrow()))
                        .toList());
    }

    public Sql table() {
        return Sql.table(name);
    }

    public Sql columnNames() {
        return Sql.names(Lists.map(columns, Column::name));
    }

    /** Adds all rows of a work table that has its columns. */
    public SqlStatement insertFrom(String other) {
        return SqlStatement.insert(Sql.of("insert into {table} ({columns}) select {columns} from {other}")
                .with("table", table())
                .with("columns", columnNames())
                .with("other", Sql.table(other)));
    }

    public Column column(String column) {
        return columns.stream()
                .filter(candidate -> candidate.name().equals(column))
                .findFirst()
                .orElseThrow();
    }
}
