package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.Probe;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The members of a dimension that a build redoes. They are copied out, the usual load runs on the copy, and what then
 * differs is written back. So no step of that load has to keep away from the other members.
 */
public record DimensionPart(Dimension.Minted dimension, Reach reach, Optional<Keys> members, InputRows.Part input) {
    private static final ControlTable LOG = ControlTable.OBSERVATIONS;

    /** Throws {@link TooWide} if the dimension is better loaded whole. It changes no table. */
    public static DimensionPart of(Dimension.Minted dimension, Reach reach) {
        if (!dimension.junk()) {
            return new DimensionPart(dimension, reach, reach.keys(), reach.asPart());
        }
        // A row that has changed may have been the last of its combination to pass the rules, or to be there at all.
        if (reach.rows().replaces() && dimension.removesMembers()) {
            throw new TooWide();
        }
        Keys combinations = Keys.of(
                reach.tables(),
                List.of(reach.rows().now(PipelineTree.lenient(Lists.map(dimension.key(), Formula::value)))));
        return new DimensionPart(dimension, reach, Optional.of(combinations), reach.asPart());
    }

    /** A work table with all rows of some members. */
    static String copyOf(Dimension dimension, StoredTable stored, Keys members) {
        WorkTables tables = members.tables();
        Rel.Scan scan = stored.scan("_member");
        Rel found = members.isEmpty()
                ? new Rel.Filter(scan, List.of(new Expression.Literal(false, Type.BOOLEAN)))
                : Narrowing.now(Inputs.of(tables, List.of(stored), 0))
                        .rows(scan, members.over(PipelineTree.naturalKey(dimension, scan)));
        Map<String, Reference> columns = WorkTables.named(scan.columns());
        Expression isReal =
                Logic.not(Logic.equal(Maps.get(columns, dimension.keyColumn()), Logic.number(Dimension.UNKNOWN)));
        return tables.create(tables.select(new Rel.Filter(found, List.of(isReal)), columns), dimension.naturalKey());
    }

    /** Takes the steps of a load of {@link #input}. */
    public void load(Loading loading, SqlContext context, List<Step> steps) {
        WorkTables tables = reach.tables();
        DimensionSql shared = new DimensionSql(context, dimension);
        StoredTable stored = reach.tree().inputs().get(dimension.tableName());
        String was = copyOf(
                dimension,
                stored,
                members.orElseGet(() -> Keys.of(tables, List.of(reach.rows().now(reach.key())))));
        String copy = tables.create(Sql.of("select * from {}", Sql.table(was)), dimension.naturalKey());
        Workspace work = loading.workspace();
        // The load updates rows by their surrogate key, which some engines can only join row by row.
        if (Sizes.areTooManyToPair(work.number(Clauses.countRows(copy)))) {
            work.index(copy, List.of(stored.table().column(dimension.keyColumn())));
        }
        Map<String, String> standIns = new HashMap<>(Map.of(stored.name(), copy));
        if (dimension.tracking().history().isPresent()) {
            standIns.put(LOG.name(), logOf(surrogates(List.of(was)), stored.size(), context));
        }
        loading.run(standIns, steps);
        Sql real = shared.sql("(select * from {copy} d where {d_surrogate} <> {unknown})")
                .with("copy", Sql.table(copy));
        writeBack(loading, shared, Sql.table(was), real);
        if (standIns.containsKey(LOG.name())) {
            surrogates(List.of(was, copy))
                    .conditions()
                    .forEach(isTouched -> work.delete(
                            LOG.name(),
                            shared.sql("\"table\" = {name} and {touched}").with("touched", isTouched)));
            work.execute(LOG.insertFrom(Maps.get(standIns, LOG.name())));
            ManyVersions.noteAmong(loading, context, dimension, real);
        }
        Sql isAdded = Sql.of(
                "{} in ({})",
                shared.surrogate("t"),
                shared.sql("select {d_surrogate} from {real} d").with("real", real));
        TableChange change = new TableChange(
                List.of(real),
                List.of(Sql.table(was)),
                loading.state(stored.name()).rows(),
                Optional.of(isAdded));
        loading.run(List.of(new TableSize(context, dimension.table(), dimension.lookups()).after(change)));
        loading.record(stored.name(), Optional.of(change));
    }

    /** The keys in some work tables, as the log has them. */
    private Keys surrogates(List<String> copies) {
        Reference version = new Reference("t", "version", Type.INTEGER);
        return Keys.of(
                reach.tables(),
                Lists.map(
                        copies,
                        copy -> new Rel.Union.Branch(
                                WorkTables.given(Sql.table(copy), Map.of(dimension.keyColumn(), version)),
                                List.of(version))));
    }

    private String logOf(Keys versions, long size, SqlContext context) {
        // The log has an index on the version. Posing as a dimension with that key, it gets no second one.
        Table log =
                new Table(LOG.name(), Table.Kind.DIMENSION, LOG.columns(), List.of("version"), List.of(), List.of());
        Sql rows = versions.isEmpty()
                ? Sql.of("select {} from {} where 1 = 0", LOG.columnNames(), LOG.table())
                : new Probe(reach.tables().workspace(), StoredTable.unchanged(log, size))
                        .rows(
                                log.columnNames(),
                                versions,
                                Sql.of("t.\"table\" = {}", context.text(dimension.tableName())));
        return reach.tables().create(rows, List.of(LOG.column("version")));
    }

    private void writeBack(Loading loading, DimensionSql shared, Sql was, Sql is) {
        Workspace work = loading.workspace();
        SqlContext context = shared.context();
        Table table = dimension.table();
        List<String> attributes = Lists.filter(
                Lists.map(shared.columns(), Column::name),
                name -> !shared.keyNames().contains(name));
        Function<String, Sql> sql = template -> shared.sql(template)
                .withAny("was", was)
                .withAny("is", is)
                .withAny("w_surrogate", shared.surrogate("w"))
                .withAny("m_surrogate", shared.surrogate("m"));
        Sql gone =
                sql.apply("from {was} w left join {is} m on {m_surrogate} = {w_surrogate} where {m_surrogate} is null");
        Sql changed = sql.apply("from {is} m join {was} w on {m_surrogate} = {w_surrogate} where {differs}")
                .with("differs", context.differ("w", "m", attributes));
        Sql come =
                sql.apply("from {is} m left join {was} w on {m_surrogate} = {w_surrogate} where {w_surrogate} is null");
        List<Long> counts = work.numbers(
                        Sql.of(
                                "select {}",
                                Sql.list(Clauses.each("(select count(*) {})", List.of(gone, changed, come)))),
                        3)
                .get(0);
        List<Column> surrogate = List.of(table.column(dimension.keyColumn()));
        Function<String, Sql> isIn = rows -> shared.sql("{surrogate} in (select {d_surrogate} from {rows} d)")
                .with("rows", Sql.table(rows));
        if (counts.get(0) > 0) {
            loading.run(List.of(Write.delete(
                    table,
                    isIn.apply(
                            reach.tables().create(Sql.of("select {} {}", shared.surrogate("w"), gone), surrogate)))));
        }
        if (counts.get(1) > 0) {
            String rows = reach.tables().create(Sql.of("select m.* {}", changed), surrogate);
            Function<Map<String, Sql>, SqlStatement> update = values -> work.dialect()
                    .update(new Update(
                            table.name(),
                            values,
                            Clauses.table(rows, "m"),
                            sql.apply("{d_surrogate} = {m_surrogate}")));
            // Starts in a repeated hour move up together, and a unique index would see two alike on the way.
            if (new RepeatedHour(context, dimension).applies()
                    && work.capabilities().declaresKeys()) {
                work.update(update.apply(Map.of(Table.VALID_FROM.name(), context.timestamp(null))), isIn.apply(rows));
            }
            work.update(update.apply(Clauses.byName("m", attributes)), isIn.apply(rows));
        }
        if (counts.get(2) > 0) {
            work.execute(SqlStatement.insert(
                    table, Sql.of("select {} {}", Sql.list(Clauses.columns("m", table.columnNames())), come)));
        }
    }
}
