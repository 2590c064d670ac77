package dev.loadstar.star;

import dev.loadstar.expression.Expression;
import dev.loadstar.model.Missing;
import java.util.List;

/**
 * One role of a dimension in a fact.
 *
 * @param by the natural key as the fact's row gives it; a NULL in it means the unknown member
 * @param probes the same in the types of the dimension's natural key, NULL where no member can be equal to it
 */
public record Lookup(String role, Dimension dimension, List<Formula> by, List<Expression> probes, Missing missing) {
    public String keyColumn() {
        return role + "_key";
    }
}
