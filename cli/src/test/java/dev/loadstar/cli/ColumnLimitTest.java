package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnLimitTest {
    @TempDir
    Path folder;

    @Test
    void countsTheStagedColumnsOfAllFiles() throws IOException {
        Files.writeString(
                folder.resolve("a.csv"),
                IntStream.range(0, 1590).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n")));
        Files.writeString(folder.resolve("b.csv"), "c0,extra\n1,2\n");
        Path model = folder.resolve("loadstar.yaml");
        Files.writeString(model, "name: wide\nsources:\n  wide:\n    path: '*.csv'\n");
        Project project = new Project(folder, List.of("--backend", "sqlite"));
        assertThat(project.run("build").err()).contains("'wide' has 1,591 columns", "1,590", "`exclude`");
        Files.writeString(model, Files.readString(model) + "    exclude: c1\n");
        project.run("build").succeeded();
        assertThat(project.rows("select extra from stg_wide")).containsExactly("2");
    }
}
