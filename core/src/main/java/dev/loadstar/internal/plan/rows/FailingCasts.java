package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the values that a role's casts would fail on, where it uses earlier roles. That cannot wait for the failure, as it
 * does for other expressions, since the rollback takes the members away.
 *
 * @param rows FROM and WHERE for the rows that are looked up, joined to the earlier roles
 */
record FailingCasts(SqlContext context, String table, Lookup lookup, List<Lookup> earlier, Sql rows) {
    private static final Set<Operator> CONDITIONAL =
            Set.of(Operator.CASE, Operator.COALESCE, Operator.AND, Operator.OR);

    List<Step> refuse() {
        return lookup.formulas().stream()
                .filter(part -> !Lookup.rolesIn(part.value()).isEmpty())
                .flatMap(part -> ofEveryRow(part.value()).distinct().map(cast -> refuse(part, cast)))
                .toList();
    }

    private Step refuse(Formula part, Expression.Cast cast) {
        Stream<Expression.Reference> members = earlier.stream()
                .filter(role -> Lookup.rolesIn(part.value()).contains(role.role()))
                .flatMap(role -> role.dimension().naturalKey().stream()
                        .map(key -> new Expression.Reference(Lookup.relationOf(role.role()), key.name(), key.type())));
        // The groups' columns have no names that a reader knows.
        List<Expression.Reference> shown =
                InputSql.visible(Stream.concat(members, Expressions.references(cast).stream())
                        .filter(column -> !column.relation().equals(Grouping.RELATION))
                        .distinct()
                        .toList());
        Sql failing = Sql.of("{rows} and ({written}) is not null and ({tried}) is null")
                .with("rows", rows)
                .with("written", context.render(cast.operand()))
                .with(
                        "tried",
                        context.render(new Expression.Cast(cast.operand(), cast.type(), Expression.Cast.Mode.KEY)));
        return KeyCounts.of(InputSql.values(shown), failing)
                .offenders(context, InputSql.columns(shown))
                .fail(
                        table + ": '" + part.name() + "' (" + part.written() + ", at " + part.place()
                                + ") meets a value that is no " + cast.type() + " in",
                        "row",
                        "Mend the data or the expression: try_cast gives NULL where a cast fails.");
    }

    /** The innermost casts that can fail, but for those that a condition guards. */
    private static Stream<Expression.Cast> ofEveryRow(Expression value) {
        if (value instanceof Expression.Cast cast
                && cast.mode() == Expression.Cast.Mode.STRICT
                && Expressions.canFail(cast)
                && !Expressions.canFailWithin(cast.operand())) {
            return Stream.of(cast);
        }
        List<Expression> parts = Expressions.children(value);
        boolean conditional = value instanceof Expression.Call call && CONDITIONAL.contains(call.operator());
        return parts.stream().limit(conditional ? 1 : parts.size()).flatMap(FailingCasts::ofEveryRow);
    }
}
