package dev.loadstar.spi.backend;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import java.util.Map;
import java.util.function.Function;

/**
 * Sets columns in the rows of a table that have a partner in a source. No row has more than one.
 *
 * @param table it has the alias d
 * @param values by column; they read the source alone
 * @param source a table or a query in brackets, with its alias
 */
public record Update(String table, Map<String, Sql> values, Sql source, Sql condition) {
    /** What follows SET, with each column written as {@code target} gives it. */
    public Sql assignments(Function<String, Sql> target) {
        return Sql.list(Lists.map(
                values.entrySet(), value -> Sql.of("{} = {}", target.apply(value.getKey()), value.getValue())));
    }
}
