package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One role of a dimension in a fact, or in another dimension.
 *
 * @param by the natural key as the row gives it; a NULL in it means the unknown member, except in a junk dimension
 * @param probes those values converted to the types of the dimension's natural key; NULL where one does not convert exactly
 * @param at in a dimension with history, the moment whose version is wanted, never NULL
 * @param lent the columns of its member that later roles use
 * @param followsGrouping whether it is looked up for each group of a grouped fact, and not for each row
 */
public record Lookup(
        String role,
        Dimension dimension,
        List<Formula> by,
        List<Expression> probes,
        Optional<Formula> at,
        Missing missing,
        List<String> lent,
        boolean followsGrouping) {
    private static final String PREFIX = "r_";

    /** What the expressions of later roles call a role's member. Its columns are NULL for a row on the unknown member. */
    public static String relationOf(String role) {
        return PREFIX + role;
    }

    /** The role whose member has a column, if it is not the row's. */
    public static Optional<String> roleOf(Expression.Reference column) {
        return Optional.of(column.relation())
                .filter(relation -> relation.startsWith(PREFIX))
                .map(relation -> relation.substring(PREFIX.length()));
    }

    /** The roles whose columns an expression uses. */
    public static List<String> rolesIn(Expression expression) {
        return Expressions.references(expression).stream()
                .flatMap(column -> roleOf(column).stream())
                .distinct()
                .toList();
    }

    /** Some of a table's roles and all that they are looked up through, in the table's order. */
    public static List<Lookup> withEarlier(List<Lookup> all, List<Lookup> some) {
        Set<String> needed = new HashSet<>(Lists.map(some, Lookup::role));
        for (int i = all.size() - 1; i >= 0; i--) {
            if (needed.contains(all.get(i).role())) {
                needed.addAll(all.get(i).through());
            }
        }
        return Lists.filter(all, lookup -> needed.contains(lookup.role()));
    }

    /** The earlier roles whose columns it uses itself. */
    public List<String> through() {
        return formulas().stream()
                .flatMap(part -> rolesIn(part.value()).stream())
                .distinct()
                .toList();
    }

    /** Those of a table's roles that it is looked up through, directly or not. */
    public List<Lookup> earlier(List<Lookup> all) {
        return Lists.filter(withEarlier(all, List.of(this)), other -> !other.role.equals(role));
    }

    public Lookup lending(List<String> columns) {
        return new Lookup(role, dimension, by, probes, at, missing, columns, followsGrouping);
    }

    public String keyColumn() {
        return role + "_key";
    }

    /** All that is computed for it. */
    public List<Formula> formulas() {
        return Stream.concat(by.stream(), at.stream()).toList();
    }

    public Column column() {
        return new Column(keyColumn(), Type.INTEGER);
    }

    public Table.ForeignKey reference() {
        return new Table.ForeignKey(keyColumn(), dimension.tableName(), dimension.keyColumn());
    }

    public boolean aggregates() {
        return formulas().stream().anyMatch(Formula::aggregates);
    }

    public Lookup over(Grouping groups) {
        return new Lookup(
                role,
                dimension,
                Lists.map(by, part -> part.with(groups.over(part.value()))),
                Lists.map(probes, groups::over),
                at.map(moment -> moment.with(groups.over(moment.value()))),
                missing,
                lent,
                true);
    }
}
