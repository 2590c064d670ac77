package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.bind.ClauseScope.Clause;
import dev.loadstar.internal.query.bind.NamedRows.Entry;
import dev.loadstar.internal.query.bind.NamedRows.Reach;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Binds a {@code from} clause. */
final class FromBinder {
    private final Binder binder;
    private final Context context;
    private final Namespace outer;
    private final Set<String> tables = new HashSet<>();

    FromBinder(Binder binder, Namespace outer) {
        this.binder = binder;
        this.outer = outer;
        context = binder.context();
    }

    NamedRows bind(QuerySyntax.From from) {
        if (from instanceof QuerySyntax.TableName table) {
            Name name = table.name();
            Name own = new Name(Optional.empty(), name.qualifier().orElse(name.name()), name.quoted(), name.offset());
            return named(binder.table(name), table.alias().orElse(new QuerySyntax.Alias(own, List.of())));
        }
        if (from instanceof QuerySyntax.Derived derived) {
            NamedRows rows = binder.subquery(derived.query(), outer).named();
            return derived.alias().map(alias -> named(rows, alias)).orElse(rows);
        }
        QuerySyntax.Joined join = (QuerySyntax.Joined) from;
        NamedRows left = bind(join.left());
        NamedRows right = bind(join.right());
        if (!join.using().isEmpty()) {
            return using(join, left, right);
        }
        List<Entry> entries = Lists.concat(left.entries(), right.entries());
        ClauseScope scope = new ClauseScope(binder, outer.inner(entries), Map.of());
        if (join.keepsLeft() || join.keepsRight()) {
            Syntax on = join.on().orElseThrow();
            return new NamedRows(
                    outerJoin(join, left.rows(), right.rows(), scope.condition(on, Clause.ON), on.offset()), entries);
        }
        BlockRows pairs = new BlockRows(context, join(join, left.rows(), right.rows(), List.of()));
        join.on().ifPresent(on -> new WhereBinder(context, scope, on, Clause.ON).apply(pairs));
        return new NamedRows(pairs.rows(), entries);
    }

    private NamedRows named(NamedRows rows, QuerySyntax.Alias alias) {
        if (!tables.add(alias.name().name())) {
            throw new ExpressionMistake(
                    alias.name().offset(),
                    "Two tables here are named " + Values.show(alias.name().name())
                            + ". Give one another name after it, as in `orders o`.");
        }
        return rows.as(alias);
    }

    /** A subquery in the condition is added to the side whose columns it uses. */
    private Rel outerJoin(QuerySyntax.Joined join, Rel left, Rel right, Expression on, int offset) {
        BlockRows first = new BlockRows(context, left);
        BlockRows second = new BlockRows(context, right);
        for (Reference column : Lists.filter(Expressions.references(on), context.pending()::containsKey)) {
            Set<Reference> used = context.reads(column);
            boolean usesLeft = used.stream().anyMatch(first::has);
            if (usesLeft && used.stream().anyMatch(second::has)) {
                throw new ExpressionMistake(
                        offset,
                        "A subquery in the 'on' of an outer join may use only one side's columns. Join its table instead, in a query under 'with'.");
            }
            (usesLeft ? first : second).ready(column);
        }
        return join(join, first.rows(), second.rows(), context.clocks().conditions(on));
    }

    private static Rel join(QuerySyntax.Joined join, Rel left, Rel right, List<Expression> on) {
        if (join.keepsLeft() == join.keepsRight()) {
            return new Rel.Join(join.keepsLeft() ? Rel.Join.Kind.FULL : Rel.Join.Kind.INNER, left, right, on);
        }
        return join.keepsLeft()
                ? new Rel.Join(Rel.Join.Kind.LEFT, left, right, on)
                : new Rel.Join(Rel.Join.Kind.LEFT, right, left, on);
    }

    /** Each pair of columns becomes one, and those come first. */
    private NamedRows using(QuerySyntax.Joined join, NamedRows left, NamedRows right) {
        List<Name> names = join.using();
        List<Entry> ofLeft = Lists.map(names, name -> columnOf(left, name));
        List<Entry> ofRight = Lists.map(names, name -> columnOf(right, name));
        List<Expression> equal = Lists.generate(
                names.size(),
                i -> Typer.equal(
                        "using",
                        ofLeft.get(i).column(),
                        ofRight.get(i).column(),
                        names.get(i).offset()));
        BlockRows rows = new BlockRows(
                context, join(join, left.rows(), right.rows(), context.clocks().conditions(Logic.all(equal))));
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Map<String, Reference> sides =
                    Map.of("l", ofLeft.get(i).column(), "r", ofRight.get(i).column());
            Expression value =
                    Snippet.compile(!join.keepsRight() ? "l" : join.keepsLeft() ? "coalesce(l, r)" : "r", sides);
            entries.add(Entry.of(ofLeft.get(i).name(), rows.column(ofLeft.get(i).name(), value)));
        }
        for (Entry entry : Lists.concat(left.entries(), right.entries())) {
            boolean merged = ofLeft.contains(entry) || ofRight.contains(entry);
            if (!merged || !entry.table().isEmpty()) {
                entries.add(merged ? entry.with(Reach.QUALIFIED) : entry);
            }
        }
        return new NamedRows(rows.rows(), entries);
    }

    private static Entry columnOf(NamedRows side, Name name) {
        Namespace names = Namespace.NONE.inner(side.entries());
        return names.find(name).orElseThrow(() -> names.unknown(name, List.of()));
    }
}
