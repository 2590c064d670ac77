package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.bind.ClauseScope.Clause;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Binds one {@code select}: types all of its clauses, and then applies them in SQL's order. */
final class BlockBinder {
    /** With its bookkeeping, a result of so many can still be selected on every engine. */
    private static final int MOST_COLUMNS = 1590;

    private record Item(String name, boolean isNamed, Expression value, int offset) {}

    private final QuerySyntax.Block block;
    private final Context context;
    private final Namespace names;
    private final ClauseScope scope;
    private final BlockRows rows;
    private final List<Item> items = new ArrayList<>();
    private final List<Expression> keys = new ArrayList<>();

    BlockBinder(Binder binder, QuerySyntax.Block block, Namespace outer) {
        this.block = block;
        context = binder.context();
        NamedRows from =
                block.from().map(new FromBinder(binder, outer)::bind).orElse(new NamedRows(Rel.ONE_ROW, List.of()));
        names = outer.inner(from.entries());
        scope = new ClauseScope(binder, names, block.windows());
        rows = new BlockRows(context, from.rows());
    }

    Bound bind(List<QuerySyntax.Sort> sorts, OptionalLong limit, long skipped) {
        for (QuerySyntax.Item item : block.items()) {
            list(item);
            if (items.size() > MOST_COLUMNS) {
                throw new ExpressionMistake(
                        block.offset(), "This query has more than " + MOST_COLUMNS + " columns. Select fewer.");
            }
        }
        Optional<WhereBinder> where = block.where()
                .map(condition -> names.aside(() -> new WhereBinder(context, scope, condition, Clause.WHERE)));
        block.groupBy().forEach(key -> keys.add(names.aside(() -> key(key))));
        List<Expression> having = condition(block.having(), Clause.HAVING);
        List<Expression> qualify = condition(block.qualify(), Clause.QUALIFY);
        List<SortKey> order = Lists.map(sorts, this::sortKey);
        List<Expression> result = Lists.concat(Lists.map(items, Item::value), Lists.map(order, SortKey::value));
        Lists.concat(result, having, qualify).forEach(this::requireGrouped);

        where.ifPresent(condition -> condition.apply(rows));
        rows.breakTiesBy(names.ties());
        if (isGrouped()) {
            rows.group(keys, scope.aggregates());
        }
        rows.filter(having);
        List<Expression> values = rows.ready(Lists.concat(result, qualify));
        rows.filter(qualify);
        List<Expression> shown = Lists.generate(
                items.size(),
                i -> block.distinct()
                        ? values.get(i)
                        : rows.telling(items.get(i).name(), values.get(i)));
        List<SortKey> sorted = Lists.generate(order.size(), i -> order.get(i).of(values.get(items.size() + i)));
        BlockRows kept = block.distinct() ? distinct(shown, sorted, sorts) : rows;
        Order whole = kept.order(sorted);
        kept.limit(whole, limit, skipped);
        List<Bound.Output> outputs = Lists.generate(
                items.size(), i -> output(items.get(i), kept.column(items.get(i).name(), shown.get(i))));
        return new Bound(kept.rows(), outputs, whole);
    }

    private static Bound.Output output(Item item, Reference column) {
        return new Bound.Output(
                item.name(),
                item.isNamed(),
                column,
                item.value() instanceof Literal ? item.value() : column,
                item.offset());
    }

    private void list(QuerySyntax.Item item) {
        if (item instanceof QuerySyntax.Star star) {
            names.expand(star).forEach(entry -> items.add(new Item(entry.name(), true, entry.column(), star.offset())));
            return;
        }
        QuerySyntax.Value listed = (QuerySyntax.Value) item;
        Expression value = scope.value(listed.value(), Clause.RESULT);
        listed.name().ifPresent(alias -> scope.name(alias.name(), value));
        Optional<String> name = listed.name()
                .map(Name::name)
                .or(() -> listed.value() instanceof Syntax.Named column
                        ? Optional.of(names.find(column.name())
                                .map(NamedRows.Entry::name)
                                .orElse(column.name().name()))
                        : Optional.empty());
        items.add(new Item(name.orElseGet(() -> madeUpName(listed.value())), name.isPresent(), value, listed.offset()));
    }

    private String madeUpName(Syntax value) {
        Syntax call = value instanceof QuerySyntax.Windowed windowed ? windowed.call() : value;
        return call instanceof Syntax.Invocation function ? function.function() : "column" + (items.size() + 1);
    }

    private Expression key(Syntax key) {
        return atPosition(key)
                .map(value -> scope.allowed(value, Clause.GROUP_BY, key.offset()))
                .orElseGet(() -> scope.value(key, Clause.GROUP_BY));
    }

    /** The value of the select list that a bare number stands for. */
    private Optional<Expression> atPosition(Syntax syntax) {
        if (!(syntax instanceof Syntax.Constant constant)) {
            return Optional.empty();
        }
        if (constant.literal().value() instanceof Long position && position >= 1 && position <= items.size()) {
            return Optional.of(items.get(position.intValue() - 1).value());
        }
        throw new ExpressionMistake(
                syntax.offset(),
                "A constant here must be a column's position, from 1 to " + items.size()
                        + ". A column's name takes no single quotes.");
    }

    private List<Expression> condition(Optional<Syntax> written, Clause clause) {
        return written.map(condition -> overGroups(() -> scope.condition(condition, clause))).stream()
                .toList();
    }

    private SortKey sortKey(QuerySyntax.Sort sort) {
        Expression value = atPosition(sort.value())
                .or(() -> listedAs(sort.value()))
                .orElseGet(() -> overGroups(() -> scope.value(sort.value(), Clause.RESULT)));
        return new SortKey(value, sort.descending(), sort.nullsFirst());
    }

    /** In {@code order by}, a bare name is the result's column before it is the input's. */
    private Optional<Expression> listedAs(Syntax syntax) {
        if (!(syntax instanceof Syntax.Named named) || named.name().qualifier().isPresent()) {
            return Optional.empty();
        }
        Name name = named.name();
        List<Expression> values = items.stream()
                .filter(item -> item.isNamed()
                        && (name.quoted()
                                ? item.name().equals(name.name())
                                : item.name().equalsIgnoreCase(name.name())))
                .map(Item::value)
                .distinct()
                .toList();
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
    }

    /** In {@code sum(qty) as qty ... having qty > 1}, the input's column would be a mistake, so the result's is meant. */
    private Expression overGroups(Supplier<Expression> typing) {
        Expression value = names.aside(typing);
        return isGrouped() && beyond(value, keys, rows::has).isPresent() ? scope.withAliasesFirst(typing) : value;
    }

    private boolean isGrouped() {
        return !keys.isEmpty()
                || block.having().isPresent()
                || !scope.aggregates().isEmpty();
    }

    private void requireGrouped(Expression value) {
        if (isGrouped()) {
            beyond(value, keys, rows::has).ifPresent(column -> {
                Optional<Name> name = names.nameOf(column);
                throw new ExpressionMistake(
                        name.map(Name::offset).orElse(block.offset()),
                        Values.show(name.map(Name::dotted).orElse(column.column()))
                                + " can differ between the rows of a group. Add it to 'group by', or put it in an aggregate such as max.");
            });
        }
    }

    /** One of some columns that a value uses outside the keys that are given. */
    private Optional<Reference> beyond(Expression value, List<Expression> given, Predicate<Reference> isOfInput) {
        Set<Expression> known = new HashSet<>(given);
        given.stream().filter(Reference.class::isInstance).forEach(key -> known.add(Clocks.beside((Reference) key)));
        UnaryOperator<Expression> withoutKeys = whole -> Expressions.replace(
                whole, part -> known.contains(part) ? Optional.of(new Literal(null, part.type())) : Optional.empty());
        return context.reads(value, withoutKeys).stream()
                .filter(column -> !known.contains(column))
                .filter(isOfInput)
                .findFirst();
    }

    private BlockRows distinct(List<Expression> shown, List<SortKey> order, List<QuerySyntax.Sort> sorts) {
        for (int i = 0; i < order.size(); i++) {
            if (beyond(order.get(i).value(), shown, rows::has).isPresent()) {
                throw new ExpressionMistake(
                        sorts.get(i).value().offset(),
                        "With 'distinct', 'order by' can use only what is selected. Select this too, or write 'group by'.");
            }
        }
        BlockRows distinct = new BlockRows(context, rows.rows());
        distinct.group(shown, Map.of());
        return distinct;
    }
}
