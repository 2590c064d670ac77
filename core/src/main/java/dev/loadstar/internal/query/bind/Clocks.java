package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.time.ClockChanges;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps each timestamp's offsets beside it through a query, so that comparisons, groups and order follow the instants. */
final class Clocks implements Scope {
    private final ZoneId zone;
    private final Set<Reference> withOffsets = new HashSet<>();

    Clocks(ZoneId zone) {
        this.zone = zone;
    }

    /** The hidden column of a timestamp. */
    static Reference beside(Reference timestamp) {
        return new Reference(
                timestamp.relation(), Offsets.columnOf(timestamp.column()).name(), Type.INTEGER);
    }

    /** Notes which of some columns have their offsets among the others. */
    void note(Set<Reference> columns) {
        columns.stream()
                .filter(column -> column.type().equals(Type.TIMESTAMP) && columns.contains(beside(column)))
                .forEach(withOffsets::add);
    }

    /** Notes that a column has offsets, and gives the column for them. */
    Reference keep(Reference timestamp) {
        withOffsets.add(timestamp);
        return beside(timestamp);
    }

    Instants instants() {
        return new Instants(this);
    }

    Expression follow(Expression written) {
        return ClockChanges.follow(written, this);
    }

    /** Conditions that all hold where this one does. Equal instants have equal local times, and a join can hash those. */
    List<Expression> conditions(Expression written) {
        List<Expression> conditions = new ArrayList<>();
        for (Expression part : Logic.conjuncts(written)) {
            Expression followed = follow(part);
            if (!followed.equals(part)
                    && part instanceof Call call
                    && call.operator() == Operator.EQUAL
                    && call.arguments().stream().allMatch(Reference.class::isInstance)) {
                conditions.add(part);
            }
            conditions.add(followed);
        }
        return conditions;
    }

    /** A column's value, and its offsets if it has any. */
    Map<Reference, Expression> define(Reference column, Expression followed) {
        Map<Reference, Expression> values = Maps.of(List.of(column), any -> followed);
        instants().kept(followed).ifPresent(kept -> values.put(keep(column), kept));
        return values;
    }

    /** What tells the two passes of a repeated hour apart. A result of {@code date_trunc} means local time, and needs none. */
    Optional<Expression> pass(Expression followed) {
        return followed instanceof Expression.Dated
                ? Optional.empty()
                : instants().repeatEnd(followed).map(Instants::pass);
    }

    List<Expression> partition(List<Expression> written) {
        return written.stream()
                .map(this::follow)
                .flatMap(value -> Stream.concat(Stream.of(value), pass(value).stream()))
                .toList();
    }

    List<SortKey> inOrder(List<SortKey> written) {
        return written.stream()
                .flatMap(key -> sortedBy(follow(key.value())).map(key::of))
                .toList();
    }

    List<Expression> ties(List<Reference> columns) {
        return columns.stream()
                .flatMap(column -> Stream.concat(sortedBy(column), instants().kept(column).stream()))
                .toList();
    }

    private Stream<Expression> sortedBy(Expression value) {
        return Stream.concat(instants().steady(value).stream(), Stream.of(value));
    }

    @Override
    public Expression resolve(Name name) {
        throw new IllegalStateException("a query's names are resolved by its clauses");
    }

    @Override
    public ZoneId timezone() {
        return zone;
    }

    @Override
    public boolean hasOffsets(Reference timestamp) {
        return withOffsets.contains(timestamp);
    }
}
