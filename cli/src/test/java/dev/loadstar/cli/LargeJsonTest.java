package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large JSON file is taken by two of the loader's threads in turn. */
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
}
