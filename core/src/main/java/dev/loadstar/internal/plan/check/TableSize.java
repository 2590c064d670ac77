package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** One query gives a table's size, its unknowns and, where the engine does not, the proof that every key has a member. */
public final class TableSize {
    private TableSize() {}

    public static Step of(SqlContext writer, Table table, List<Lookup> lookups, LoadScope scope) {
        boolean onlyAdds = scope instanceof LoadScope.Part part && part.stale().isEmpty();
        Sql isNew = Sql.of("{} = {}", Sql.column(Input.RELATION, Table.RUN.name()), Sql.number(writer.run()));
        List<Sql> keys = Clauses.columns(
                Input.RELATION, lookups.stream().map(Lookup::keyColumn).toList());
        List<Sql> members = lookups.stream()
                .map(lookup -> Sql.of(
                        "select {} from {} d",
                        Sql.column("d", lookup.dimension().keyColumn()),
                        Sql.table(lookup.dimension().table().name())))
                .toList();
        Sql stray = Clauses.any(
                writer.capabilities().provesReferences() ? List.of() : Clauses.pairs("{} not in ({})", keys, members));
        if (scope instanceof LoadScope.Part) {
            stray = Sql.of("{} and {}", isNew, stray);
        }
        List<Sql> counted = Lists.concat(List.of(stray), Clauses.each("{} = " + Dimension.UNKNOWN, keys));
        Sql counts = Sql.list(Clauses.each("count(case when {} then 1 end)", counted));
        Sql rows = new CheckSteps(writer, table).members();
        List<String> roles = lookups.stream().map(Lookup::role).toList();
        Optional<Sql> ofAdded = Optional.of(Sql.of("select count(*), 0, {} from {} where {}", counts, rows, isNew))
                .filter(any -> onlyAdds);
        // Few of a fact's rows count for anything but its size, and an engine has a quick way to that alone.
        Sql query = table.kind() == Table.Kind.DIMENSION
                ? Sql.of(
                        "select count(*), max({}), {} from {}",
                        Sql.column(Input.RELATION, table.primaryKey().get(0)),
                        counts,
                        rows)
                : Sql.of(
                        "select (select count(*) from {}), 0, {} from {} where {}",
                        rows,
                        counts,
                        rows,
                        Clauses.any(Clauses.each("({})", counted)));
        return new Count.Size(query, roles, ofAdded);
    }
}
