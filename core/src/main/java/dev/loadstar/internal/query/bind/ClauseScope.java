package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.expression.Aggregates;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.query.parse.QuerySyntax;
import dev.loadstar.internal.query.parse.WindowSyntax;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Types the expressions of one {@code select}, and collects their aggregates. */
final class ClauseScope implements Scope {
    /** Where an expression stands, which decides what it may hold. */
    enum Clause {
        ON("'on'", false, false),
        WHERE("'where'", false, false),
        GROUP_BY("'group by'", false, false),
        AGGREGATE("an aggregate", false, false),
        HAVING("'having'", true, false),
        WINDOW("a window function", true, false),
        QUALIFY("'qualify'", true, true),
        RESULT("the result", true, true);

        private final String shown;
        private final boolean takesAggregates;
        private final boolean takesWindows;

        Clause(String shown, boolean takesAggregates, boolean takesWindows) {
            this.shown = shown;
            this.takesAggregates = takesAggregates;
            this.takesWindows = takesWindows;
        }
    }

    private final Context context;
    private final Namespace names;
    private final Subqueries subqueries;
    private final WindowTyper windows;
    private final Map<Aggregate, Reference> aggregates = new LinkedHashMap<>();

    /** The names that the select list has given so far. */
    private final Map<String, Expression> aliases = new LinkedHashMap<>();

    private Clause clause = Clause.RESULT;
    private boolean aliasesFirst;

    /** The offset of the aggregate that is being typed as a window function. */
    private int windowed = -1;

    ClauseScope(Binder binder, Namespace names, Map<String, WindowSyntax> namedWindows) {
        this.names = names;
        context = binder.context();
        subqueries = new Subqueries(binder, names);
        windows = new WindowTyper(context, this, namedWindows);
    }

    Subqueries subqueries() {
        return subqueries;
    }

    Map<Aggregate, Reference> aggregates() {
        return aggregates;
    }

    void name(String alias, Expression value) {
        aliases.putIfAbsent(alias, value);
    }

    Expression value(Syntax syntax, Clause where) {
        return within(where, () -> Typer.type(syntax, this));
    }

    Expression condition(Syntax syntax, Clause where) {
        Expression condition = within(where, () -> Typer.type(syntax, this, Type.BOOLEAN));
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw new ExpressionMistake(
                    syntax.offset(),
                    where.shown + " needs a condition, such as amount > 0, but this is " + condition.type() + ".");
        }
        return condition;
    }

    /** Types something with the select list's names ahead of the input's. */
    Expression withAliasesFirst(Supplier<Expression> typing) {
        aliasesFirst = true;
        Expression value = typing.get();
        aliasesFirst = false;
        return value;
    }

    /** An aggregate that is followed by {@code over}. */
    Aggregate windowed(Syntax.Invocation call) {
        windowed = call.offset();
        return (Aggregate) value(call, Clause.WINDOW);
    }

    private Expression within(Clause where, Supplier<Expression> typing) {
        Clause before = clause;
        clause = where;
        Expression value = typing.get();
        clause = before;
        return value;
    }

    @Override
    public Expression resolve(Name name) {
        Optional<Expression> alias = name.qualifier().isPresent()
                ? Optional.empty()
                : Optional.ofNullable(
                        aliases.get(name.quoted() ? name.name() : name.name().toLowerCase(Locale.ROOT)));
        Optional<NamedRows.Entry> column =
                alias.isPresent() && aliasesFirst && clause != Clause.AGGREGATE ? Optional.empty() : names.find(name);
        if (column.isPresent()) {
            return column.get().column();
        }
        return allowed(alias.orElseThrow(() -> names.unknown(name, aliases.keySet())), clause, name.offset());
    }

    /** A value of the select list, for use in another place. */
    Expression allowed(Expression value, Clause where, int offset) {
        for (Reference column : context.reads(value)) {
            if (aggregates.containsValue(column)) {
                requireAggregates(where, offset);
            }
            if (context.pending().get(column) instanceof Pending.OfWindow) {
                requireWindows(where, offset);
            }
        }
        return value;
    }

    @Override
    public Expression type(Syntax part, Supplier<Expression> usual) {
        if (part instanceof Syntax.Invocation call && Aggregates.exists(call.function()) && call.offset() != windowed) {
            requireAggregates(clause, call.offset());
            Aggregate aggregate = (Aggregate) names.aside(() -> within(Clause.AGGREGATE, usual));
            return aggregates.computeIfAbsent(
                    aggregate, any -> context.parts().column(call.function(), aggregate.type()));
        }
        if (part instanceof QuerySyntax.Windowed call) {
            requireWindows(clause, call.offset());
            return windows.type(call);
        }
        if (part instanceof QuerySyntax.Scalar scalar) {
            return subqueries.value(scalar);
        }
        if (part instanceof QuerySyntax.Exists exists) {
            return subqueries.exists(exists);
        }
        if (part instanceof QuerySyntax.Among among) {
            return subqueries.among(Typer.type(among.value(), this), among);
        }
        if (part instanceof QuerySyntax.Row) {
            throw new ExpressionMistake(
                    part.offset(),
                    "Several values in brackets can stand only in `where (a, b) in (select ...)`. Compare them one by one, or write 'exists'.");
        }
        return Constants.fold(usual.get());
    }

    private static void requireAggregates(Clause where, int offset) {
        if (!where.takesAggregates) {
            throw new ExpressionMistake(
                    offset,
                    "An aggregate cannot stand in " + where.shown + ". "
                            + (where == Clause.WHERE
                                    ? "Test it in 'having', or put it in a subquery."
                                    : "Work it out in a query under 'with' first."));
        }
    }

    private static void requireWindows(Clause where, int offset) {
        if (!where.takesWindows) {
            throw new ExpressionMistake(
                    offset,
                    "A window function cannot stand in " + where.shown + ". "
                            + (where == Clause.WHERE || where == Clause.HAVING
                                    ? "Test it in 'qualify'."
                                    : "Work it out in a query under 'with' first."));
        }
    }

    @Override
    public ZoneId timezone() {
        return context.clocks().timezone();
    }
}
