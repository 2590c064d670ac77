package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the member from which a key differs only by letter case or spaces. */
public record NearMisses(SqlContext writer, Dimension.Minted dimension) {
    static final String ADVICE =
            "If they are the same, compute both the dimension's key and the role's `by` one way, as with lower(trim(...)).";

    /** The space, the tab and the no-break space. */
    private static final List<String> SPACES = List.of(" ", "\t", "\u00a0");

    boolean mayExist() {
        return dimension.naturalKey().stream().anyMatch(part -> part.type().equals(Type.TEXT));
    }

    /** Joins such a member, as d, to a relation that has a key in some columns. Of several, one that is real comes first. */
    Sql join(String relation, List<String> key) {
        List<String> names = Clauses.numbered("f", key.size());
        Sql member = Sql.column("d", dimension.keyColumn());
        Sql table = Sql.table(dimension.table().name());
        Sql first = dimension.upkeep().infers()
                ? Sql.of("coalesce(min(case when not d.is_inferred then {} end), min({}))", member, member)
                : Sql.of("min({})", member);
        return Sql.of(
                "join (select {}, {} as _member from {} d where {} <> {} group by {}) n on {}\njoin {} d on {} = n._member",
                Clauses.aliased(folded("d", naturalKey()), names),
                first,
                table,
                member,
                Sql.number(Dimension.UNKNOWN),
                Clauses.positions(names.size()),
                Clauses.equal(Clauses.columns("n", names), folded(relation, key)),
                table,
                member);
    }

    List<Sql> shown() {
        return Clauses.columns("d", naturalKey());
    }

    List<Column> columns() {
        return dimension.naturalKey().stream()
                .map(part -> new Column("member's " + part.name(), part.type()))
                .toList();
    }

    /** Warns of the members that were inferred beside one that they nearly equal. */
    public List<Step> doubtInferred() {
        if (!dimension.upkeep().infers() || !mayExist()) {
            return List.of();
        }
        Sql table = Sql.table(dimension.table().name());
        Sql key = Sql.list(Clauses.columns("i", naturalKey()));
        Sql from = Sql.of(
                "from {} i {} where i.is_inferred and {} <> n._member",
                table,
                join("i", naturalKey()),
                Sql.column("i", dimension.keyColumn()));
        Step warning = new Search(
                Sql.of("select count(*) {}", from),
                dimension.table().name() + ": the key differs from another member's only by letter case or spaces, in",
                "inferred member",
                Examples.of(
                        Sql.of(
                                "select {}, {} {} order by {} limit {}",
                                key,
                                Sql.list(shown()),
                                from,
                                key,
                                Sql.number(Examples.MOST)),
                        Lists.concat(dimension.naturalKey(), columns())),
                ADVICE,
                Optional.empty());
        return List.of(Step.ifAny(Sql.of("select count(*) from {} d where d.is_inferred", table), List.of(warning)));
    }

    private List<Sql> folded(String relation, List<String> key) {
        List<Sql> parts = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            Type type = dimension.naturalKey().get(i).type();
            Expression part = new Expression.Reference(relation, key.get(i), type);
            parts.add(
                    writer.dialect().inListOperand(writer.render(type.equals(Type.TEXT) ? folded(part) : part), type));
        }
        return parts;
    }

    private static Expression folded(Expression text) {
        Expression folded = Snippet.compile("lower(t)", Map.of("t", text));
        for (String space : SPACES) {
            folded = Snippet.compile(
                    "replace(t, space, '')", Map.of("t", folded, "space", new Expression.Literal(space, Type.TEXT)));
        }
        return folded;
    }

    private List<String> naturalKey() {
        return dimension.naturalKey().stream().map(Column::name).toList();
    }
}
