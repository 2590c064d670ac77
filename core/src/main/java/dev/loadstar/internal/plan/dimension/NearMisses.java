package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;

/** Finds the member from which a key differs only by letter case or spaces. */
public record NearMisses(SqlContext context, Dimension.Minted dimension) {
    public static final String ADVICE =
            "If they are the same, compute both the dimension's key and the role's `by` one way, as with lower(trim(...)).";

    /** The space, the tab and the no-break space. */
    private static final List<String> SPACES = List.of(" ", "\t", "\u00a0");

    public boolean mayExist() {
        return dimension.naturalKey().stream().anyMatch(part -> part.type().equals(Type.TEXT));
    }

    /** Joins such a member, as d, to a relation that has a key in some columns. Of several, one that is real comes first. */
    public Sql join(String relation, List<String> key) {
        List<String> names = Clauses.numbered("f", key.size());
        String first = dimension.tracking().infers()
                ? "coalesce(min(case when not d.is_inferred then {d_surrogate} end), min({d_surrogate}))"
                : "min({d_surrogate})";
        return shared().sql("""
                join (select {normalised}, {first} as _member from {dimension} d
                      where {d_surrogate} <> {unknown} group by {positions}) n on {same}
                join {dimension} d on {d_surrogate} = n._member""")
                .with("normalised", Clauses.aliased(normalised("d", shared().keyNames()), names))
                .with("first", shared().sql(first))
                .with("positions", Clauses.positions(names.size()))
                .with("same", Clauses.equal(Clauses.columns("n", names), normalised(relation, key)));
    }

    /** That member's key. */
    public List<Sql> shown() {
        return shared().naturalKey("d");
    }

    public List<Column> columns() {
        return Lists.map(dimension.naturalKey(), part -> new Column("member's " + part.name(), part.type()));
    }

    /** Warns of the members that were inferred beside one that they nearly equal. */
    public List<Step> warnOfInferred() {
        if (!dimension.tracking().infers() || !mayExist()) {
            return List.of();
        }
        List<Sql> key = shared().naturalKey("i");
        Sql near = shared().sql("from {dimension} i {join} where i.is_inferred and {own} <> n._member")
                .with("join", join("i", shared().keyNames()))
                .with("own", shared().surrogate("i"));
        List<Column> columns = Lists.concat(dimension.naturalKey(), columns());
        Step warning = Offenders.rows(near, Lists.concat(key, shown()), columns, Sql.list(key))
                .warn(
                        dimension.tableName()
                                + ": the key differs from another member's only by letter case or spaces, in",
                        "inferred member",
                        ADVICE);
        Sql inferred = shared().sql("select count(*) from {dimension} d where d.is_inferred");
        return List.of(Step.ifAny(inferred, List.of(warning)));
    }

    private List<Sql> normalised(String relation, List<String> key) {
        List<Type> types = Lists.map(dimension.naturalKey(), Column::type);
        List<Expression> parts =
                Lists.generate(key.size(), i -> new Expression.Reference(relation, key.get(i), types.get(i)));
        return context.operands(Lists.map(parts, part -> context.render(normalised(part))), types);
    }

    private static Expression normalised(Expression part) {
        if (!part.type().equals(Type.TEXT)) {
            return part;
        }
        Expression text = Snippet.compile("lower(t)", Map.of("t", part));
        for (String space : SPACES) {
            text = Snippet.compile(
                    "replace(t, space, '')", Map.of("t", text, "space", new Expression.Literal(space, Type.TEXT)));
        }
        return text;
    }

    private DimensionSql shared() {
        return new DimensionSql(context, dimension);
    }
}
