package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One query gives a table's size, its unknowns and, where the engine does not, the proof that every key has a member. */
public record TableSize(SqlContext context, Table table, List<Lookup> lookups) {
    public Step ofDimension() {
        CheckSteps checks = new CheckSteps(context, table);
        Sql query = Sql.of("select count(*), max({key}), {counts} from {members}")
                .with("key", checks.surrogate(Input.RELATION))
                .with("counts", counts(lacksMember()))
                .with("members", checks.members());
        return new Count.Size(query, roles(), Optional.empty());
    }

    public Step ofFact() {
        // Few of a fact's rows count for anything but its size, and an engine has a quick way to that alone.
        Sql query = Sql.of("select (select count(*) from {rows}), 0, {counts} from {rows} where {counted}")
                .with("rows", InputSql.plain(table.name()))
                .with("counts", counts(lacksMember()))
                .with("counted", Clauses.any(Clauses.each("({})", counted(lacksMember()))));
        return new Count.Size(query, roles(), Optional.empty());
    }

    /** From what this build has changed. The keys of those rows were looked up just now, and need no proof. */
    public Step after(TableChange change) {
        Function<Sql, Sql> size = rows ->
                Sql.of("select count(*), 0, {} from {}", counts(Clauses.NEVER), Sql.of("{} {}", rows, InputSql.ALIAS));
        Sql added = change.added().isEmpty()
                ? Sql.of("select {}", Sql.list(Collections.nCopies(lookups.size() + 3, Sql.number(0))))
                : size.apply(TableChange.united(table, change.added()));
        return new Count.Size(added, roles(), Optional.of(Lists.map(change.removed(), size)));
    }

    private Sql lacksMember() {
        List<Sql> members = Lists.map(
                lookups,
                role -> Sql.of(
                        "select {} from {} d",
                        Sql.column("d", role.dimension().keyColumn()),
                        Sql.table(role.dimension().tableName())));
        return Clauses.any(
                context.capabilities().provesReferences()
                        ? List.of()
                        : Clauses.pairs("{} not in ({})", keys(), members));
    }

    private List<Sql> counted(Sql stray) {
        return Lists.concat(List.of(stray), Clauses.each("{} = " + Dimension.UNKNOWN, keys()));
    }

    private Sql counts(Sql stray) {
        return Sql.list(Clauses.each("count(case when {} then 1 end)", counted(stray)));
    }

    private List<Sql> keys() {
        return Clauses.columns(Input.RELATION, Lists.map(lookups, Lookup::keyColumn));
    }

    private List<String> roles() {
        return Lists.map(lookups, Lookup::role);
    }
}
