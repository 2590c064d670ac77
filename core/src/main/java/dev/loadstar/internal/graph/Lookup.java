package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One role of a dimension in a fact, or in another dimension.
 *
 * @param by the natural key as the row gives it; a NULL in it means the unknown member, except in a junk dimension
 * @param probes those values converted to the types of the dimension's natural key; NULL where one does not convert exactly
 * @param at in a dimension with history, the moment whose version is wanted, never NULL
 */
public record Lookup(
        String role,
        Dimension dimension,
        List<Formula> by,
        List<Expression> probes,
        Optional<Formula> at,
        Missing missing) {
    public String keyColumn() {
        return role + "_key";
    }

    /** Whether it is looked up for each group of a grouped fact, and not for each row. */
    public boolean followsGrouping() {
        return formulas().stream()
                .flatMap(part -> Expressions.references(part.value()).stream())
                .anyMatch(column -> column.relation().equals(Grouping.RELATION));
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
                missing);
    }
}
