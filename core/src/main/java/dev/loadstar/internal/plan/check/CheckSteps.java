package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The checks of one table's keys, and what its other checks share with them. */
public record CheckSteps(SqlContext context, Table table) {
    public static final String CHANGED_OUTSIDE = "The table was changed outside loadstar. Build with --rebuild.";
    private static final int WIDEST_EXAMPLE = 8;

    /** The table's rows, without the unknown member. */
    public Sql members() {
        if (table.kind() != Table.Kind.DIMENSION) {
            return InputSql.plain(table.name());
        }
        return Sql.of("(select * from {table} t where {key} <> {unknown}) {alias}")
                .with("table", table)
                .with("key", surrogate("t"))
                .with("unknown", Dimension.UNKNOWN)
                .with("alias", InputSql.ALIAS);
    }

    Sql surrogate(String relation) {
        return Sql.column(relation, table.primaryKey().get(0));
    }

    /** What identifies a row, then the columns that a check is about, then as many others as fit. */
    List<Reference> shown(List<Reference> checked) {
        List<String> keyNames = table.kind() == Table.Kind.DIMENSION ? table.naturalKey() : table.primaryKey();
        List<Reference> key = table.kind() == Table.Kind.STAGING
                ? InputSql.located(List.of())
                : Lists.map(keyNames, name -> Input.reference(table.column(name)));
        Set<Reference> shown = new LinkedHashSet<>(Lists.concat(key, InputSql.visible(checked)));
        for (Column other : Staging.dataColumns(table)) {
            if (shown.size() < WIDEST_EXAMPLE) {
                shown.add(Input.reference(other));
            }
        }
        return shown.isEmpty() ? List.of(Input.reference(Table.BATCH)) : List.copyOf(shown);
    }

    /**
     * Proves that no key repeats, for an engine that does not enforce keys.
     *
     * @param provedUpTo the last surrogate key that earlier builds minted, and so proved; 0 if there is none
     */
    public List<Step> uniqueKeys(long provedUpTo) {
        return Stream.of(table.primaryKey(), table.uniqueKey())
                .filter(key -> !key.isEmpty() && !context.capabilities().declaresKeys())
                .map(key -> unique(key, provedUpTo))
                .toList();
    }

    private Step unique(List<String> key, long provedUpTo) {
        Sql rows = InputSql.plain(table.name());
        if (provedUpTo > 0) {
            // Only a row that shares a value with one that was minted since can newly repeat a key.
            rows = Sql.of("{rows} where {value} in (select {n_value} from {table} n where {n_surrogate} > {proved})")
                    .with("rows", rows)
                    .with("value", Sql.column(Input.RELATION, key.get(0)))
                    .with("n_value", Sql.column("n", key.get(0)))
                    .with("table", table)
                    .with("n_surrogate", surrogate("n"))
                    .with("proved", provedUpTo);
        }
        Sql repeated =
                KeyCounts.repeated(Clauses.columns(Input.RELATION, key), rows).query();
        return new Offenders(Clauses.countOf(repeated), Examples.first(repeated, Lists.map(key, table::column)))
                .fail(table.name() + ": the key " + key + " repeats for", "value", CHANGED_OUTSIDE);
    }
}
