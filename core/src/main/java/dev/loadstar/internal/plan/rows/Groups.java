package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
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
        Map<Reference, Sql> given = new LinkedHashMap<>();
        lookups.keys().forEach((name, key) -> given.put(new Reference(Grouping.RELATION, name, Type.INTEGER), key));
        Map<Reference, Expression> keys = Maps.of(given.keySet(), key -> key);
        Map<Reference, Aggregate> aggregates = new LinkedHashMap<>();
        List<Reference> columns = grouping.columns();
        for (int i = 0; i < columns.size(); i++) {
            Expression value = grouping.values().get(i).value();
            if (value instanceof Aggregate aggregate) {
                aggregates.put(columns.get(i), aggregate);
            } else {
                keys.put(columns.get(i), value);
            }
        }
        Reference copies = new Reference(Grouping.RELATION, "_copies", Type.INTEGER);
        aggregates.put(
                new Reference(Grouping.RELATION, Table.BATCH.name(), Type.INTEGER),
                Aggregate.extreme(Aggregate.Kind.MAX, Input.reference(Table.BATCH)));
        aggregates.put(copies, Aggregate.ROWS);
        Rels.used(Maps.<Reference, Expression>concat(keys, aggregates).values())
                .forEach(column -> given.putIfAbsent(column, context.render(column)));
        Rel groups = new Rel.Group(new Rel.Given(lookups.loaded(), given), keys, aggregates);
        // With nothing to group by, an aggregate over no rows would still give one.
        Rel filled = keys.isEmpty()
                ? new Rel.Filter(groups, List.of(Logic.not(Logic.equal(copies, Logic.number(0)))))
                : groups;
        return context.createWork(
                name(),
                SqlWriter.write(
                        Select.of(filled, Maps.by(Rels.own(groups), column -> ((Reference) column).column())),
                        context.dialect()));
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
