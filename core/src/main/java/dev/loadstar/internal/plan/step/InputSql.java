package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.model.Place;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's input as a FROM item. A "located" row has its file and its position in source order beside its values. */
public final class InputSql {
    static final long ROWS_PER_UNIT = 1L << 40;

    /** Source order as one number: the unit, then the row. */
    public static final Sql POSITION = Sql.column(Input.RELATION, "_position");

    public static final Sql ALIAS = Sql.name(Input.RELATION);

    private InputSql() {}

    public static Sql plain(String table) {
        return Sql.of("{} {}", Sql.table(table), ALIAS);
    }

    public static Sql located(Staging staging) {
        return located(staging, Input.RELATION, false);
    }

    public static Sql located(Staging staging, String alias, boolean everyVersion) {
        return located(
                Sql.table(staging.tableName()), staging.mode() == IncrementalMode.WATERMARK && !everyVersion, alias);
    }

    /**
     * Takes a table, or a query in brackets, with staged rows. The join is an outer one so that the engine scans those, and
     * looks up the batches.
     */
    public static Sql located(Sql rows, boolean onlyLast, String alias) {
        return Sql.of("""
      (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * {rows_per_unit} + t._row as _position
       from {rows} t left join {batches} b on b.batch = t._batch{where}) {alias}""")
                .with("rows_per_unit", ROWS_PER_UNIT)
                .with("rows", rows)
                .with("batches", ControlTable.BATCHES.table())
                .with("where", Clauses.onlyIf(onlyLast, " where t._until is null"))
                .with("alias", Sql.name(alias));
    }

    /** Whether the stored {@code _row} of an input does not follow its order, as in a transform that was revised. */
    public static boolean isOutOfOrder(Input input, SqlContext context) {
        return input instanceof Staging source
                && source.transform().isPresent()
                && context.inBatches().contains(source.name());
    }

    /** A query for some located rows of such a transform, in which {@code _row} does. */
    public static Sql inOrder(Staging transform, Sql located, String alias, SqlContext context) {
        Map<String, Reference> columns = Maps.by(
                Lists.map(
                        Lists.concat(
                                transform.table().columns(),
                                List.of(
                                        new Column(Input.FILE.column(), Type.TEXT),
                                        new Column("_position", Type.INTEGER))),
                        column -> new Reference(alias, column.name(), column.type())),
                Reference::column);
        Rel rows = new Rel.Given(Sql.of("from {}", located), Maps.of(columns.values(), context::render));
        columns.put(Table.ROW.name(), new Reference("_ordered", Table.ROW.name(), Type.INTEGER));
        Rel numbered = Transform.numbered(transform.table(), rows, alias, Maps.get(columns, Table.ROW.name()));
        return SqlWriter.write(Select.of(numbered, new LinkedHashMap<>(columns)), context.dialect());
    }

    /** Whether a located row is in its source as that is now, and not only in what staging has kept of it. */
    public static Sql isPresent(Input input, SqlContext context) {
        if (input instanceof Staging source && source.mode() == IncrementalMode.SNAPSHOTS) {
            return Sql.of(
                    "s._as_of = (select max(b.as_of) from {} b where b.source = {})",
                    ControlTable.BATCHES.table(),
                    context.text(source.name()));
        }
        return mode(input) == IncrementalMode.WATERMARK ? Sql.raw("s._until is null") : Clauses.ALWAYS;
    }

    /** Rows that are listed in the model are always read whole. */
    public static IncrementalMode mode(Input input) {
        return input instanceof Staging source ? source.mode() : IncrementalMode.WHOLE;
    }

    /** The rows written in the model, as a query with the columns of located rows. */
    public static Sql listed(Input.Listed listed, SqlContext context) {
        List<Column> columns = listed.columns();
        List<List<Sql>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : listed.rows()) {
            List<Sql> cells = Lists.generate(
                    row.size(), i -> context.literal(row.get(i), columns.get(i).type()));
            rows.add(Lists.concat(cells, List.of(context.literal(rows.size() + 1L, Type.INTEGER))));
        }
        List<String> names = Lists.concat(Lists.map(columns, Column::name), List.of(Table.ROW.name()));
        return Sql.of(
                "select t.*, {} as _file, t._row as _position from ({}) t",
                context.text(Place.FILE_NAME),
                context.dialect().rows(names, rows));
    }

    /** The file and the row, then the given columns. */
    public static List<Reference> located(List<Reference> columns) {
        return Stream.concat(Stream.of(Input.FILE, Input.ROW), visible(columns).stream())
                .distinct()
                .toList();
    }

    /** Those that a message may show: not the hidden ones of offsets. */
    public static List<Reference> visible(List<Reference> columns) {
        return Lists.filter(columns, column -> !Offsets.isColumn(column.column()));
    }

    public static Sql select(List<Reference> columns) {
        return Sql.list(values(columns));
    }

    public static List<Sql> values(List<Reference> columns) {
        return Lists.map(columns, column -> Sql.column(column.relation(), column.column()));
    }

    public static List<Column> columns(List<Reference> columns) {
        return Lists.map(columns, column -> new Column(Join.label(column), column.type()));
    }
}
