package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The SQL that all kinds of dimension share. */
public record DimensionSql(SqlContext context, Dimension dimension) {
    /**
     * A template about this dimension. These holes are filled already: {@code {dimension}} is its table, {@code {name}}
     * its name as a text, {@code {surrogate}} its key column, {@code {d_surrogate}} the same under the alias d, and
     * {@code {unknown}} the unknown member's key.
     */
    public Sql sql(String template) {
        return Sql.of(template)
                .withAny("dimension", Sql.table(dimension.tableName()))
                .withAny("name", context.text(dimension.tableName()))
                .withAny("surrogate", Sql.name(dimension.keyColumn()))
                .withAny("d_surrogate", surrogate("d"))
                .withAny("unknown", Sql.number(Dimension.UNKNOWN));
    }

    public Sql surrogate(String alias) {
        return Sql.column(alias, dimension.keyColumn());
    }

    public List<String> keyNames() {
        return Lists.map(dimension.naturalKey(), Column::name);
    }

    public List<Sql> naturalKey(String alias) {
        return Clauses.columns(alias, keyNames());
    }

    /** All of its columns but the surrogate key. */
    public List<Column> columns() {
        List<Column> all = dimension.table().columns();
        return all.subList(1, all.size());
    }

    /** Those of them that its own load fills. */
    public List<Column> loaded() {
        return Lists.filter(
                columns(),
                column -> !(dimension instanceof Dimension.Minted minted
                        && minted.ofHierarchy().contains(column)));
    }

    /** Whether a row of the dimension is the member that has a natural key. */
    public Sql isMember(String alias, List<Sql> key) {
        List<Sql> own = naturalKey(alias);
        if (!dimension.junk()) {
            return Clauses.equal(own, key);
        }
        List<Sql> same = Lists.generate(own.size(), i -> context.dialect().sameOrBothNull(own.get(i), key.get(i)));
        return sql("{same} and {key} <> {unknown}")
                .with("same", Clauses.all(same))
                .with("key", surrogate(alias));
    }

    /** Whether the row d is the member for a row that has the natural key under the same names. */
    public Sql isMemberFor(String alias) {
        return isMember("d", naturalKey(alias));
    }

    /** Adds the unknown member, unless it is there. */
    public SqlStatement unknownMember() {
        Sql select = sql("""
                select {values}
                from (select 1 as n) once where not exists (select 1 from {dimension} d where {d_surrogate} = {unknown})""").with("values", Lists.map(dimension.table().columns(), this::unknownValue));
        return SqlStatement.insert(dimension.table(), select);
    }

    private Sql unknownValue(Column column) {
        if (column.name().equals(dimension.keyColumn()) || isRole(column)) {
            return Sql.number(Dimension.UNKNOWN);
        }
        boolean labelled = column.type().equals(Type.TEXT)
                && !dimension.table().naturalKey().contains(column.name());
        return context.literal(labelled ? Dimension.UNKNOWN_TEXT : null, column.type());
    }

    /** Adds members of which only the natural keys are known. */
    public Step infer(KeyCounts keys) {
        Sql select = sql("""
                select (select case when max({d_surrogate}) > {minted} then max({d_surrogate}) else {minted} end from {dimension} d)
                  + row_number() over (order by {key}), {values}
                from ({keys}) o""")
                .with("minted", context.highestKey(dimension))
                .with("key", keys.key("o"))
                .with("values", inferredValues(keys.key("o")))
                .with("keys", keys.query());
        return new Count.Inferred(dimension.tableName(), SqlStatement.insert(dimension.table(), select), true);
    }

    /** The {@link #columns} of the inferred member that has a natural key. */
    List<Sql> inferredValues(List<Sql> key) {
        List<String> names = dimension.table().naturalKey();
        return Lists.map(
                columns(),
                column -> names.contains(column.name())
                        ? key.get(names.indexOf(column.name()))
                        : firstValue(column, true));
    }

    /** What a column holds for a member that nothing has been observed of. */
    public Sql firstValue(Column column, boolean inferred) {
        if (!dimension.tracking().columns().contains(column)) {
            return isRole(column) ? Sql.number(Dimension.UNKNOWN) : context.literal(null, column.type());
        }
        if (column.type().equals(Type.TIMESTAMP)) {
            return context.timestamp(
                    column.equals(Table.VALID_FROM) ? Tracking.History.BEGINNING : Tracking.History.END);
        }
        return context.bool(column.equals(Table.IS_CURRENT) || (inferred && column.equals(Tracking.IS_INFERRED)));
    }

    private boolean isRole(Column column) {
        return Lists.map(dimension.lookups(), Lookup::keyColumn).contains(column.name());
    }

    /** Puts a role on the unknown member, in the rows of a dimension that meet a condition. */
    public static Step pointAtUnknown(Table referrer, Table.ForeignKey role, Sql condition) {
        return Step.run(SqlStatement.update(Sql.of("update {table} set {role} = {unknown} where {condition}")
                .with("table", referrer)
                .with("role", Sql.name(role.column()))
                .with("unknown", Dimension.UNKNOWN)
                .with("condition", condition)));
    }

    /** Proves that its keys are unique, and counts its rows. */
    public List<Step> measure() {
        return measure(0);
    }

    /** The same, where no natural key has changed since the build that minted a surrogate key. */
    public List<Step> measure(long provedUpTo) {
        CheckSteps checks = new CheckSteps(context, dimension.table());
        List<Step> steps = new ArrayList<>(checks.uniqueKeys(provedUpTo));
        if (dimension.junk()) {
            // A declared key would take two NULLs for different values.
            steps.add(KeyCounts.repeated(naturalKey(Input.RELATION), checks.members())
                    .offenders(context, dimension.naturalKey())
                    .fail(dimension.tableName() + ": a combination repeats in", "row", CheckSteps.CHANGED_OUTSIDE));
        }
        steps.add(size());
        return steps;
    }

    public Step size() {
        return new TableSize(context, dimension.table(), dimension.lookups()).ofDimension();
    }
}
