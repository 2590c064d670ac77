package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's limits on a row and on a text, from both sides. */
class LimitsTest {
    @TempDir
    Path project;

    private Target target;

    @BeforeEach
    void chooseAWarehouse() {
        target = Target.fresh(new MysqlBackend(), project, Optional.of(Databases.server()));
    }

    @ParameterizedTest
    @ValueSource(ints = {250, 1100})
    void aWideRowIsRefusedWithAWayOut(int columns) throws IOException {
        write("a.csv", list(0, columns, i -> "c" + i) + "\n" + list(0, columns, i -> "x".repeat(40)) + "\n");
        write("loadstar.yaml", "{name: m, sources: {a: {path: a.csv}}}");
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build())
                .withMessageContainingAll("195 text columns", "`exclude`")
                .withMessageNotContaining("BLOB");

        write(
                "loadstar.yaml",
                "{name: m, sources: {a: {path: a.csv, exclude: [%s]}}}".formatted(list(195, columns, i -> "c" + i)));
        target.loadstar().build();
        assertThat(value("select c194 from stg_a")).isEqualTo("x".repeat(40));
    }

    @ParameterizedTest
    @ValueSource(strings = {"s || s", "upper(replace(s, 'é', 'éé'))", "lpad(s, 70000, s)"})
    void aComputedTextThatCannotBeSortedIsRefused(String expression) throws IOException {
        write("a.csv", "id,s\n1,a\n2," + "é".repeat(32_768) + "\n");
        write("loadstar.yaml", """
                name: m
                sources: {a: {path: a.csv}}
                dimensions: {d: {from: a, key: k, columns: {k: "%s"}}}
                """.formatted(expression));
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build())
                .withMessageContainingAll(expression, "more than 65535 characters", "substr")
                .matches(failure -> failure.fault() == Fault.DATA);
    }

    @Test
    void aLongerTextIsWholeInsideAnExpression() throws IOException {
        write("a.csv", "id,s\n1," + "é".repeat(40_000) + "z\n");
        write("loadstar.yaml", """
                name: m
                sources: {a: {path: a.csv}}
                facts:
                  f:
                    from: a
                    grain: one row per text
                    columns:
                      size: length(trim(split_part(upper(s || s) || ' ,', ',', 1)))
                      tail: substr(lower(upper(s || 'x' || s)), 14469)
                """);
        target.loadstar().build();
        assertThat(value("select concat(size, ' ', char_length(tail), right(tail, 2)) from fact_f"))
                .isEqualTo("80002 65535éz");
    }

    @Test
    void aQuerysTextThatCannotBeSortedIsRefused() throws IOException {
        write("a.csv", "s\n" + "x".repeat(40_000) + "\n");
        write(
                "loadstar.yaml",
                "{name: m, sources: {a: {path: a.csv}, b: {sql: select s || s as t from stg_a, columns: {t: text}}}}");
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build())
                .withMessageContainingAll("Source 'b'", "more than 65535 characters", "`exclude`.");
    }

    private static String list(int from, int to, IntFunction<String> item) {
        return IntStream.range(from, to).mapToObj(item).collect(Collectors.joining(","));
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(project.resolve(file), text);
    }

    private Object value(String query) {
        return target.loadstar().sql(query).rows().get(0).get(0);
    }
}
