package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A table's input and its joins as a relational tree, without its rules, for finding rows by what is computed for them. */
record PipelineTree(PipelineNode node, Inputs inputs) {
    Staging source() {
        return (Staging) node.pipeline().input();
    }

    StoredTable input() {
        return inputs.get(source().tableName());
    }

    /** The columns of the input's staging table. */
    List<Reference> columns() {
        return input().scan(Input.RELATION).columns();
    }

    /** All rows of the input. */
    Rel all() {
        return current(input().scan(Input.RELATION));
    }

    /** The rows of the input among some that are staged. */
    Rel among(Sql rows) {
        return current(WorkTables.given(rows, WorkTables.named(columns())));
    }

    private Rel current(Rel rows) {
        return node.readsEveryVersion() ? rows : last(rows, source(), Input.RELATION);
    }

    /** A join's other side. */
    Rel side(Join join) {
        return side(join, inputs.get(join.source().tableName()).scan(join.relation()));
    }

    /** The same among some of its staged rows. */
    Rel side(Join join, Rel rows) {
        return located(last(rows, join.source(), join.relation()), join.relation());
    }

    /** Rows of the input with as much joined to them as some values need. It keeps the columns that those use. */
    Rel with(Rel rows, Collection<? extends Expression> values) {
        Rel joined = located(rows, Input.RELATION);
        for (Join join : node.pipeline().joins()) {
            List<Expression> on = Lists.generate(
                    join.keys().size(),
                    i -> Logic.equal(
                            lenient(join.probes().get(i)),
                            lenient(join.keyValues().get(i))));
            joined = new Rel.Join(Rel.Join.Kind.LOOKUP, joined, side(join), on);
        }
        List<String> lenders = Lists.flatMap(values, Lookup::rolesIn);
        for (Lookup role :
                Lookup.withEarlier(node.lookups(), Lists.filter(node.lookups(), any -> lenders.contains(any.role())))) {
            joined = withMembers(joined, role);
        }
        return Pruning.keeping(joined, values);
    }

    /** A row is joined to every version of its member, so it is found by what any of them lends. */
    private Rel withMembers(Rel rows, Lookup role) {
        if (role.followsGrouping()) {
            throw new TooWide();
        }
        Rel.Scan members = inputs.get(role.dimension().tableName()).scan(Lookup.relationOf(role.role()));
        List<Reference> key = naturalKey(role.dimension(), members);
        return new Rel.Join(
                Rel.Join.Kind.LEFT,
                rows,
                members,
                Lists.generate(
                        key.size(),
                        i -> new JoinKey(
                                        lenient(role.probes().get(i)),
                                        key.get(i),
                                        role.dimension().junk())
                                .condition()));
    }

    static List<Reference> naturalKey(Dimension dimension, Rel.Scan members) {
        return Lists.map(dimension.naturalKey(), part -> Maps.get(WorkTables.named(members.columns()), part.name()));
    }

    /** A value in a form that cannot fail on a row that the rules would remove. */
    static Expression lenient(Expression value) {
        return Leniency.of(Instants.detached(value)).orElseThrow(TooWide::new);
    }

    static List<Expression> lenient(List<? extends Expression> values) {
        return Lists.map(values, PipelineTree::lenient);
    }

    private static Rel last(Rel rows, Staging source, String relation) {
        return source.mode() == IncrementalMode.WATERMARK
                ? new Rel.Filter(
                        rows, List.of(Logic.isNull(new Reference(relation, Table.UNTIL.name(), Table.UNTIL.type()))))
                : rows;
    }

    private static Rel located(Rel rows, String relation) {
        Rel.Scan batches = Inputs.batches().scan("_batches_" + relation);
        Map<String, Reference> batch = WorkTables.named(batches.columns());
        Reference own = new Reference(relation, Table.BATCH.name(), Table.BATCH.type());
        return new Rel.Compute(
                new Rel.Join(Rel.Join.Kind.LOOKUP, rows, batches, List.of(Logic.equal(own, Maps.get(batch, "batch")))),
                Maps.concat(
                        Map.of(new Reference(relation, Input.FILE.column(), Type.TEXT), Maps.get(batch, "unit")),
                        Map.<Reference, Expression>of(
                                new Reference(relation, Input.AS_OF.column(), Type.DATE), Maps.get(batch, "as_of"))));
    }
}
