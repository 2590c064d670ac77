package dev.loadstar.tools.catalog;

import dev.loadstar.internal.base.text.Counts;
import java.util.List;
import java.util.Optional;

/**
 * A table as the pages describe it. Its texts are the model's, with no variable filled in.
 *
 * @param name as the model has it, without the table's prefix
 * @param summary a fact's grain, or what sort of source or dimension it is
 * @param rows empty if it is not built
 * @param inputs the tables that its rows are made from
 * @param steps the joins and the named values that lead to its columns
 * @param select a transform's or a mart's
 */
public record Entity(
        String table,
        String name,
        Kind kind,
        String summary,
        Optional<String> description,
        Optional<Long> rows,
        List<String> inputs,
        List<Role> roles,
        List<Field> columns,
        List<Clause> steps,
        List<Clause> rules,
        List<Clause> checks,
        Optional<String> select) {
    public enum Kind {
        FACT("Fact"),
        DIMENSION("Dimension"),
        BRIDGE("Bridge"),
        MART("Mart"),
        TRANSFORM("Transform"),
        SOURCE("Source");

        public final String label;

        Kind(String label) {
            this.label = label;
        }

        public boolean isStaged() {
            return this == TRANSFORM || this == SOURCE;
        }
    }

    /** A dimension's part in a table, and how many rows are on its unknown member. */
    public record Role(String name, String table, long unknown) {}

    /**
     * A column.
     *
     * @param target the dimension whose key it holds
     */
    public record Field(
            String name,
            String type,
            List<String> tags,
            String expression,
            Optional<String> target,
            Optional<String> description) {}

    /**
     * A rule, a check, a join or a {@code let}.
     *
     * @param words what it asks for, before the code
     */
    public record Clause(String name, String words, String code, Optional<String> tag, Optional<String> description) {}

    Entity with(Optional<String> text) {
        return new Entity(
                table, name, kind, summary, description, rows, inputs, roles, columns, steps, rules, checks, text);
    }

    public String address() {
        return "#tables/" + table;
    }

    public String size() {
        return rows.map(count -> Counts.of(count, "row")).orElse("not built");
    }

    public List<String> rolesOf(String dimension) {
        return roles.stream()
                .filter(role -> role.table().equals(dimension))
                .map(Role::name)
                .toList();
    }

    public List<String> dimensions() {
        return roles.stream().map(Role::table).distinct().toList();
    }
}
