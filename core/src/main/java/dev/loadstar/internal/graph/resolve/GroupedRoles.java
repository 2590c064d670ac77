package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.Mistakes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The roles of a grouped fact. One is looked up for each group if it holds an aggregate, or uses a role that is. */
record GroupedRoles(List<Lookup> lookups, Mistakes mistakes) {
    /** What the groups must have for those roles. */
    List<Formula> needs() {
        return lookups.stream()
                .filter(this::isOfGroups)
                .flatMap(lookup -> lookup.formulas().stream())
                .flatMap(this::needs)
                .toList();
    }

    /** The other roles' members make the groups, so grouping by their columns too splits none. */
    private Stream<Formula> needs(Formula part) {
        if (!part.aggregates() && !usesGroups(part.value())) {
            return Stream.of(part);
        }
        List<Expression.Aggregate> aggregates = Expressions.aggregates(part.value());
        if (aggregates.stream().anyMatch(this::usesGroups)) {
            mistakes.add(
                    part.place(),
                    "'" + part.name()
                            + "' aggregates a column of a role that is looked up for each group, and so has one value there. Take that column out of the aggregate.");
        }
        Expression outside = Expressions.replace(
                part.value(),
                inner -> inner instanceof Expression.Aggregate
                        ? Optional.of(new Expression.Literal(null, inner.type()))
                        : Optional.empty());
        return Stream.<Expression>concat(
                        aggregates.stream(),
                        Expressions.references(outside).stream()
                                .filter(column -> Lookup.roleOf(column).isPresent() && !usesGroups(column)))
                .map(part::with);
    }

    List<Lookup> over(Grouping groups) {
        return Lists.map(lookups, lookup -> isOfGroups(lookup) ? lookup.over(groups) : lookup);
    }

    private boolean isOfGroups(Lookup lookup) {
        return Lookup.withEarlier(lookups, List.of(lookup)).stream().anyMatch(Lookup::aggregates);
    }

    private boolean usesGroups(Expression expression) {
        List<String> used = Lookup.rolesIn(expression);
        return lookups.stream().anyMatch(lookup -> used.contains(lookup.role()) && isOfGroups(lookup));
    }
}
