package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.bind.ClauseScope.Clause;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The condition of a {@code where} or an inner join. Each part that only asks for a partner among a subquery's rows becomes a join. */
final class WhereBinder {
    private final Context context;
    private final ClauseScope scope;
    private final Clause clause;
    private final List<Expression> first = new ArrayList<>();
    private final List<Consumer<BlockRows>> tests = new ArrayList<>();
    private final List<Expression> last = new ArrayList<>();

    WhereBinder(Context context, ClauseScope scope, Syntax condition, Clause clause) {
        this.context = context;
        this.scope = scope;
        this.clause = clause;
        add(condition);
    }

    void apply(BlockRows rows) {
        rows.filter(first);
        tests.forEach(test -> test.accept(rows));
        rows.filter(last);
    }

    private void add(Syntax part) {
        if (part instanceof Syntax.Operation all && all.operator().equals("and")) {
            all.operands().forEach(this::add);
            return;
        }
        boolean negated = part instanceof Syntax.Operation not && not.operator().equals("not");
        Syntax test = negated ? ((Syntax.Operation) part).operands().get(0) : part;
        Rel.Join.Kind kind = negated ? Rel.Join.Kind.ANTI : Rel.Join.Kind.SEMI;
        if (test instanceof QuerySyntax.Exists exists) {
            Rel partners = scope.subqueries().rowsOf(exists);
            tests.add(rows -> rows.test(kind, partners));
        } else if (test instanceof QuerySyntax.Among among) {
            addMembership(among, kind);
        } else {
            Logic.conjuncts(scope.condition(part, clause))
                    .forEach(condition -> (mustWait(condition) ? last : first).add(condition));
        }
    }

    private void addMembership(QuerySyntax.Among among, Rel.Join.Kind kind) {
        Subqueries subqueries = scope.subqueries();
        List<Syntax> written = among.value() instanceof QuerySyntax.Row row && kind == Rel.Join.Kind.SEMI
                ? row.values()
                : List.of(among.value());
        List<Expression> values = Lists.map(written, value -> scope.value(value, clause));
        Bound bound = subqueries.bind(among.query(), values.size());
        Bound query = kind == Rel.Join.Kind.ANTI ? subqueries.shared(bound) : bound;
        tests.add(rows -> rows.test(kind, subqueries.matches(rows.ready(values), query, among)));
        if (kind == Rel.Join.Kind.ANTI) {
            last.add(subqueries.isSettled(values.get(0), query));
        }
    }

    private boolean mustWait(Expression condition) {
        return Expressions.references(condition).stream().anyMatch(context.pending()::containsKey)
                || Logic.canFailOnOneTable(condition);
    }
}
