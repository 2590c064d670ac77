package dev.loadstar.internal.state;

import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the tables that the control scripts create, and the few statements that it needs. */
public record ControlTable(String name, List<Column> columns) {
    public static final ControlTable BATCHES = of(
            "loadstar_batches",
            "batch integer",
            "source text",
            "unit text",
            "stamp text",
            "content text",
            "ordinal integer",
            "reader text",
            "mapping text",
            "fields text",
            "rows integer",
            "rejected integer",
            "as_of date");
    public static final ControlTable REJECTS = of(
            "loadstar_rejects",
            "run integer",
            "table text",
            "reason text",
            "file text",
            "detail text",
            "row integer",
            "values text");
    public static final ControlTable OBSERVATIONS = of(
            "loadstar_observations",
            "table text",
            "version integer",
            "moment timestamp",
            "derived integer",
            "repeat_end timestamp");
    public static final ControlTable WAITING = of("loadstar_waiting", "table text", "key text", "rows integer");
    public static final ControlTable EXCLUSIONS = of("loadstar_exclusions", "source text", "name text");
    public static final ControlTable KEPT_KEYS = of("loadstar_kept_keys", "table text", "key text", "member integer");
    public static final ControlTable KEPT_ROLES =
            of("loadstar_kept_roles", "table text", "member integer", "referrer text", "role text", "row integer");

    public static final ControlTable SOURCES = of(
            "loadstar_sources",
            "source text",
            "growth text",
            "highest_batch integer",
            "key text",
            "reading text",
            "mark integer");
    static final ControlTable PROVENANCE = of("loadstar_provenance", "source text", "provenance text");
    public static final ControlTable CONVENTIONS =
            of("loadstar_conventions", "unit text", "source text", "columns text");
    public static final ControlTable WATERMARKS =
            of("loadstar_watermarks", "source text", "last_update_time timestamp");
    public static final ControlTable TABLES = of("loadstar_tables", "name text", "shape text", "published text");
    static final ControlTable DERIVED = of(
            "loadstar_derived",
            "name text",
            "kind text",
            "definition text",
            "shape text",
            "columns text",
            "rows integer");
    static final ControlTable RECEIPTS =
            of("loadstar_receipts", "source text", "definition text", "fields text", "used text", "day date");
    public static final ControlTable VERDICTS = of("loadstar_verdicts", "run integer", "verdicts text");
    public static final ControlTable MIGRATIONS =
            of("loadstar_migrations", "version integer", "description text", "statements text");
    public static final ControlTable RUNS = of(
            "loadstar_runs",
            "run integer",
            "model text",
            "status text",
            "started_at timestamp",
            "finished_at timestamp",
            "seconds double",
            "error text");
    public static final ControlTable STEPS = of(
            "loadstar_steps",
            "run integer",
            "step integer",
            "name text",
            "table text",
            "seconds double",
            "rows integer",
            "read integer",
            "loaded integer",
            "filtered integer",
            "duplicates integer",
            "rejected integer",
            "merged integer",
            "counts text");

    private static ControlTable of(String name, String... columns) {
        return new ControlTable(
                name,
                Stream.of(columns)
                        .map(column -> {
                            int space = column.indexOf(' ');
                            return new Column(
                                    column.substring(0, space),
                                    Type.parse(column.substring(space)).orElseThrow());
                        })
                        .toList());
    }

    public Sql table() {
        return Sql.table(name);
    }

    public Sql columnNames() {
        return Sql.names(columns.stream().map(Column::name).toList());
    }

    public Column column(String column) {
        return columns.stream()
                .filter(candidate -> candidate.name().equals(column))
                .findFirst()
                .orElseThrow();
    }

    public List<Row> read(Session session, String orderColumn) {
        return select(session, Sql.of("order by {}", Sql.name(orderColumn)));
    }

    public List<Row> select(Session session, Sql rest) {
        return session.query(
                Sql.of("select {} from {} {}", columnNames(), table(), rest),
                columns.stream().map(Column::type).toList());
    }

    public void insert(Session session, @Nullable Object... values) {
        session.run(open -> session.transaction().records().insert(name, columns, Arrays.asList(values)));
    }

    public void delete(Session session, String column, Object value) {
        session.run(open -> session.transaction().records().delete(name, column(column), value));
    }
}
