package dev.loadstar.report;

import dev.loadstar.internal.base.text.Counts;
import java.util.List;
import java.util.Optional;

/**
 * A table as the pages describe it. Its texts are the model's, with no variable filled in.
 *
 * @param summary a fact's grain, or what sort of source or dimension it is
 * @param rows empty if it is not built
 * @param inputs the tables that its rows are made from
 * @param steps the joins and the named values that lead to its columns
 */
record Entity(
        String table,
        Kind kind,
        String summary,
        Optional<String> description,
        Optional<Long> rows,
        List<String> inputs,
        List<Role> roles,
        List<Field> columns,
        List<Clause> steps,
        List<Clause> rules,
        List<Clause> checks) {
    enum Kind {
        FACT("Fact"),
        DIMENSION("Dimension"),
        MART("Mart"),
        SOURCE("Source");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    /** A dimension's part in a table, and how many rows are on its unknown member. */
    record Role(String name, String table, long unknown) {}

    /**
     * A column.
     *
     * @param target the dimension whose key it holds
     */
    record Field(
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
    record Clause(String name, String words, String code, Optional<String> tag, Optional<String> description) {}

    String address() {
        return "#tables/" + table;
    }

    String size() {
        return rows.map(count -> Counts.of(count, "row")).orElse("not built");
    }

    List<String> rolesOf(String dimension) {
        return roles.stream()
                .filter(role -> role.table().equals(dimension))
                .map(Role::name)
                .toList();
    }

    List<String> dimensions() {
        return roles.stream().map(Role::table).distinct().toList();
    }
}
