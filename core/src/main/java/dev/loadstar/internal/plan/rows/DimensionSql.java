package dev.loadstar.internal.plan.rows;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What all kinds of dimension share. */
public record DimensionSql(SqlContext writer, Dimension dimension) {

    /** Adds the unknown member, unless it is there. */
    public Step unknownMember() {
        Table table = dimension.table();
        List<Sql> values = table.columns().stream().map(this::unknownValue).toList();
        return Step.run(SqlStatement.insert(Sql.of(
                "insert into {} ({})\nselect {}\nfrom (select 1 as n) once where not exists (select 1 from {} d where {} = {})",
                Sql.table(table.name()),
                Sql.names(table.columnNames()),
                Sql.list(values),
                Sql.table(table.name()),
                Sql.column("d", dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN))));
    }

    private Sql unknownValue(Column column) {
        if (column.name().equals(dimension.keyColumn()) || isRole(column)) {
            return Sql.number(Dimension.UNKNOWN);
        }
        boolean labelled = column.type().equals(Type.TEXT)
                && !dimension.table().naturalKey().contains(column.name());
        return writer.literal(labelled ? Dimension.UNKNOWN_TEXT : null, column.type());
    }

    /** Adds members of which only the natural keys are known. */
    Step infer(KeyCounts keys) {
        Table table = dimension.table();
        List<Sql> key = Clauses.columns("o", Clauses.numbered("k", keys.width()));
        Sql minted = Sql.number(writer.highestKey(dimension));
        Sql highest = Sql.column("d", dimension.keyColumn());
        Sql next = Sql.of(
                "(select case when max({}) > {} then max({}) else {} end from {} d) + row_number() over (order by {})",
                highest,
                minted,
                highest,
                minted,
                Sql.table(table.name()),
                Sql.list(key));
        List<Sql> values = Lists.concat(List.of(next), inferredValues("o"));
        return new Count.Inferred(
                table.name(),
                SqlStatement.insert(Sql.of(
                        "insert into {} ({})\nselect {}\nfrom ({}) o",
                        Sql.table(table.name()),
                        Sql.names(table.columnNames()),
                        Sql.list(values),
                        keys.query())),
                true);
    }

    /** An inferred member's columns but for its surrogate key, from a relation that has its natural key as {@code _k1...}. */
    List<Sql> inferredValues(String relation) {
        List<String> key = dimension.table().naturalKey();
        List<Sql> parts = Clauses.columns(relation, Clauses.numbered("k", key.size()));
        return dimension.table().columns().stream()
                .skip(1)
                .map(column ->
                        key.contains(column.name()) ? parts.get(key.indexOf(column.name())) : firstValue(column, true))
                .toList();
    }

    /** What a column holds for a member that nothing has been observed of. */
    public Sql firstValue(Column column, boolean inferred) {
        Map<Column, Object> upkeep = Map.of(
                Table.VALID_FROM,
                Tracking.History.BEGINNING,
                Table.VALID_TO,
                Tracking.History.END,
                Table.IS_CURRENT,
                true,
                Tracking.IS_DELETED,
                false,
                Tracking.IS_INFERRED,
                inferred);
        if (dimension.upkeep().columns().contains(column)) {
            return writer.literal(upkeep.get(column), column.type());
        }
        return isRole(column) ? Sql.number(Dimension.UNKNOWN) : writer.literal(null, column.type());
    }

    private boolean isRole(Column column) {
        return dimension.lookups().stream()
                .anyMatch(lookup -> lookup.keyColumn().equals(column.name()));
    }

    public List<Sql> naturalKey(String alias) {
        return Clauses.columns(
                alias, dimension.naturalKey().stream().map(Column::name).toList());
    }

    /** Whether a row of the dimension is the member that has a natural key. */
    public Sql isMember(String alias, List<Sql> key) {
        List<Sql> own = naturalKey(alias);
        if (!dimension.junk()) {
            return Clauses.equal(own, key);
        }
        List<Sql> same = IntStream.range(0, own.size())
                .mapToObj(i -> writer.dialect().sameOrBothNull(own.get(i), key.get(i)))
                .toList();
        return Sql.of(
                "{} and {} <> {}",
                Clauses.all(same),
                Sql.column(alias, dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN));
    }

    /** Proves its keys, and sizes it. */
    public List<Step> measure() {
        return measure(0);
    }

    /** The same, where no natural key has changed since the build that minted a surrogate key. */
    public List<Step> measure(long provedUpTo) {
        CheckSteps checks = new CheckSteps(writer, dimension.table());
        List<Step> steps = new ArrayList<>(checks.uniqueKeys(provedUpTo));
        if (dimension.junk()) {
            // A declared key would take two NULLs for different values.
            KeyCounts repeated = new KeyCounts(
                    Clauses.repeated(naturalKey(Input.RELATION), checks.members()),
                    dimension.naturalKey().size());
            steps.add(new Search(
                    repeated.rows(),
                    dimension.table().name() + ": a combination repeats in",
                    "row",
                    repeated.commonest(writer, dimension.naturalKey()),
                    "The table was changed outside loadstar. Build with --rebuild.",
                    Optional.of(Fault.DATA)));
        }
        steps.add(TableSize.of(writer, dimension.table(), dimension.lookups(), LoadScope.ALL));
        return steps;
    }
}
