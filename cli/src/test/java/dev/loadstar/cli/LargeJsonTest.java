package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large JSON file is shared among the loader's threads. */
class LargeJsonTest {
    @Test
    void everyRowArrivesOnceAndABadOneIsNamed(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("t.jsonl");
        Files.write(file, Lists.generate(150_000, i -> "{\"n\": " + (i + 1) + "}"));
        Files.writeString(
                folder.resolve("loadstar.yaml"),
                "name: large\nsources:\n  t: {path: t.jsonl, columns: {n: integer}}\n");
        Project project = new Project(folder, List.of("--backend", "duckdb"));
        project.run("build").succeeded();
        assertThat(project.rows("select count(*), count(distinct n) from stg_t where n = _row"))
                .containsExactly("150000,150000");

        Files.writeString(file, "{\"n\": 0.5}\n", StandardOpenOption.APPEND);
        project.run("build").failed(1, "bad values in 1 of its 150,001 rows", "row 150001");
    }

    /** The files are large enough to be read in pieces. Gzip keeps the second one whole. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"n\": 0, \"late\": {\"x\": 1.5}, \"pad\": [1]}",
                "{\"n\":\n0, \"late\":\n{}}",
                "{\"n\": 0.5}",
                "{\"n\": ",
                "7"
            })
    void piecesGiveWhatTheWholeGives(String last, @TempDir Path folder) throws IOException {
        String row = "{\"n\": %d, \"pad\": \"" + "é".repeat(500) + "\"}\n";
        byte[] bytes = (String.join("", Lists.generate(17_000, i -> row.formatted(i + 1))) + last)
                .getBytes(StandardCharsets.UTF_8);
        Files.write(folder.resolve("a.jsonl"), bytes);
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(folder.resolve("b.jsonl.gz")))) {
            packed.write(bytes);
        }
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: large
                sources:
                  a: {path: a.jsonl, columns: {n: integer}, bad_values: reject}
                  b: {path: b.jsonl.gz, columns: {n: integer}, bad_values: reject}
                """);
        Project project = new Project(folder, List.of("--backend", "duckdb"));

        project.run("build").succeeded();

        String rows = "select columns(lambda c: c not in ('_batch', '_file')) from stg_";
        assertThat(project.rows("select count(*) from (" + rows + "a except all " + rows + "b)"))
                .containsExactly("0");
        assertThat(project.rows("select count(*) from stg_a where n = _row")).containsExactly("17000");
        assertThat(project.rows("select (select count(*) from stg_a) = (select count(*) from stg_b)"))
                .containsExactly("true");
    }
}
