package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;

/** A grouped fact's groups, in a work table that has the keys of the roles that they are grouped by. */
public record Groups(SqlContext context, String table, Grouping grouping) implements Candidates {
    /** Groups the rows that their lookups let through, and counts them. */
    public List<Step> create(Lookups lookups) {
        return Lists.concat(prepare(lookups), List.of(Count.Counter.GROUPS.of(Clauses.countCopies(name()))));
    }

    /** Makes the work table, and counts nothing. */
    public List<Step> prepare(Lookups lookups) {
        Map<String, Sql> columns = lookups.keys();
        int width = columns.size() + grouping.by().size();
        List<Sql> values = context.values(grouping.values());
        for (int i = 0; i < values.size(); i++) {
            columns.put(grouping.columns().get(i).column(), values.get(i));
        }
        columns.put(Table.BATCH.name(), Sql.of("max({})", context.render(Input.reference(Table.BATCH))));
        columns.put("_copies", Sql.raw("count(*)"));
        // With nothing to group by, an aggregate over no rows would still give one.
        Sql grouped = width == 0 ? Sql.raw("having count(*) > 0") : Sql.of("group by {}", Clauses.positions(width));
        return context.createWork(name(), Clauses.select(columns, Sql.of("{}\n{}", lookups.loaded(), grouped)));
    }

    public Step cleanUp() {
        return context.dropWork(name());
    }

    @Override
    public Sql from() {
        return Sql.of("{} {}", Sql.table(name()), Sql.name(Grouping.RELATION));
    }

    @Override
    public RowFilters filters() {
        return new RowFilters(context);
    }

    @Override
    public List<Step> reject(String reason, Sql detail, Sql joins, Sql condition) {
        return new RejectSql(context, table)
                .groups(reason, detail, grouping, Clauses.fromWhere(Clauses.concat(from(), joins), condition));
    }

    private String name() {
        return context.workTable("groups");
    }
}
