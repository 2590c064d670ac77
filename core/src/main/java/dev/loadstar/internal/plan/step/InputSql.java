package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.model.Place;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's input as a FROM item. */
public final class InputSql {
    static final long ROWS_PER_UNIT = 1L << 40;

    /** Source order as one number: the unit, then the row. */
    public static final Sql POSITION = Sql.column(Input.RELATION, "_position");

    public static final Sql ALIAS = Sql.name(Input.RELATION);

    private InputSql() {}

    public static Sql plain(Table table) {
        return Sql.of("{} {}", Sql.table(table.name()), ALIAS);
    }

    /** Staged rows with their file and position. The outer join keeps staging the table that is scanned. */
    public static Sql located(Staging staging) {
        return located(staging, Input.RELATION);
    }

    public static Sql located(Staging staging, String alias) {
        return located(staging, alias, false);
    }

    public static Sql located(Staging staging, String alias, boolean everyVersion) {
        return Sql.of(
                """
                (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * {} + t._row as _position
                 from {} t left join {} b on b.batch = t._batch{}) {}""",
                Sql.number(ROWS_PER_UNIT),
                Sql.table(staging.table().name()),
                ControlTable.BATCHES.table(),
                Sql.raw(
                        staging.growth() == IncrementalMode.WATERMARK && !everyVersion
                                ? " where t._until is null"
                                : ""),
                Sql.name(alias));
    }

    /** Whether a located row is in its source as that is now, and not only in what staging has kept of it. */
    public static Sql isPresent(Input input, SqlContext writer) {
        if (input instanceof Staging source && source.growth() == IncrementalMode.SNAPSHOTS) {
            return Sql.of(
                    "s._as_of = (select max(b.as_of) from {} b where b.source = {})",
                    ControlTable.BATCHES.table(),
                    writer.text(source.name()));
        }
        return Sql.raw(
                input instanceof Staging source && source.growth() == IncrementalMode.WATERMARK
                        ? "s._until is null"
                        : "1 = 1");
    }

    /** The rows written in the model, as a query with the columns of located rows. */
    public static Sql listed(Input.Listed listed, SqlContext writer) {
        List<List<Sql>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : listed.rows()) {
            List<Sql> cells = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                cells.add(writer.literal(row.get(i), listed.columns().get(i).type()));
            }
            cells.add(writer.literal(rows.size() + 1L, Type.INTEGER));
            rows.add(cells);
        }
        List<String> names =
                Lists.concat(listed.columns().stream().map(Column::name).toList(), List.of(Table.ROW.name()));
        return Sql.of(
                "select t.*, {} as _file, t._row as _position from ({}) t",
                writer.text(Place.FILE_NAME),
                writer.dialect().rows(names, rows));
    }

    /** The file and the row, then the given columns. */
    public static List<Reference> located(List<Reference> columns) {
        return Lists.<Reference>concat(List.of(Input.FILE, Input.ROW), visible(columns)).stream()
                .distinct()
                .toList();
    }

    /** Those that a message may show: not the hidden ones of offsets. */
    public static List<Reference> visible(List<Reference> columns) {
        return columns.stream()
                .filter(column -> !Offsets.isColumn(column.column()))
                .toList();
    }

    public static Sql select(List<Reference> columns) {
        return Sql.list(values(columns));
    }

    public static List<Sql> values(List<Reference> columns) {
        return columns.stream()
                .map(column -> Sql.column(column.relation(), column.column()))
                .toList();
    }

    public static List<Column> columns(List<Reference> columns) {
        return columns.stream()
                .map(column -> new Column(Join.label(column), column.type()))
                .toList();
    }
}
