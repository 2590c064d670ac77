package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import java.util.List;
import java.util.stream.Stream;

/** The lines in which {@code loadstar plan} shows steps. */
public final class StepText {
    private StepText() {}

    public static List<String> of(List<? extends Step> steps) {
        return Lists.flatMap(steps, step -> step.text());
    }

    public static String comment(String text) {
        return "-- " + text.replaceAll("\\R", " ");
    }

    static List<String> of(Sql sql) {
        return List.of(sql.toString().strip() + ";");
    }

    static List<String> of(SqlStatement... statements) {
        return Stream.of(statements)
                .flatMap(statement -> of(statement.sql()).stream())
                .toList();
    }

    /** Lines between a comment that says when they run and one that ends them. */
    static List<String> block(String when, List<String> lines) {
        return lines.isEmpty() ? lines : Lists.concat(List.of(comment(when + ":")), lines, List.of(comment("end")));
    }
}
