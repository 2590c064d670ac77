package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryLimitTest {
    private static final String LIMIT = "select parse_formatted_bytes(current_setting('memory_limit'))";

    /** Over 100 MB of text, in distinct keys that the fact has to group. */
    private static final String LARGE = """
            sources:
              wide:
                sql: select md5(i::varchar) || md5(i::varchar) as id from range(1600000) t(i)
                columns: {id: text}
            facts:
              wide: {grain: one row per id, from: wide, key: id, columns: [id]}
            """;

    private static final String SMALL = "dimensions: {one: {key: id, columns: [id], rows: [[1]]}}\n";

    @TempDir
    Path folder;

    private Project project(String backends, String tables) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), "name: memory\nbackends: {" + backends + "}\n" + tables);
        return new Project(folder, List.of("--backend", "duckdb"));
    }

    @Test
    void aBuildLargerThanTheLimitSpills() throws IOException {
        Project project = project("duckdb: {memory_limit: 96MiB, url: 'jdbc:duckdb:a.duckdb;threads=1'}", LARGE);
        project.run("build").succeeded();
        assertThat(project.rows("select sum(length(id)) > (" + LIMIT + ") from fact_wide"))
                .containsExactly("true");
    }

    @Test
    void runningOutNamesTheSetting() throws IOException {
        project("duckdb: {memory_limit: 12MB}", LARGE).run("build").failed(3, "backends: {duckdb: {memory_limit:");
    }

    @Test
    void theUrlComesBeforeTheModelAndTheDefaultLeavesRoomForTheHeap() throws IOException {
        Project project = project("duckdb: {memory_limit: '${limit}'}", "vars: {limit: 256MiB}\n" + SMALL);
        project.run("build").succeeded();
        assertThat(project.rows(LIMIT)).containsExactly("268435456");
        assertThat(project(
                                "duckdb: {memory_limit: 1GB, url: 'jdbc:duckdb:warehouse.duckdb;memory_limit=128MiB'}",
                                SMALL)
                        .rows(LIMIT))
                .containsExactly("134217728");
        long memory = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        assertThat(Long.parseLong(project("", SMALL).rows(LIMIT).get(0)))
                .isBetween(128L << 20, (memory - Runtime.getRuntime().maxMemory()) * 2 / 3);
    }

    @Test
    void aWrongValueOrBackendIsAMistakeAtItsPlace() throws IOException {
        for (String value : List.of("lots", "0GB", "512", "'1GB;threads=1'")) {
            project("duckdb: {memory_limit: " + value + "}", SMALL)
                    .run("validate")
                    .failed(2, "loadstar.yaml:2:", "such as 512MB");
        }
        project("sqlite: {memory_limit: 1GB}", SMALL).run("validate").failed(2, "unknown key 'memory_limit'");
    }
}
