package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCommandTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void showsTheSqlAndChangesNothing(String backend) throws IOException {
        Project cafe = Project.cafe(folder, backend);
        Path warehouse = cafe.folder().resolve("warehouse." + backend);
        assertThat(cafe.run("plan").succeeded().out())
                .contains("create table \"fact_sale\"", "insert into \"fact_sale\"");
        assertThat(warehouse).doesNotExist();

        cafe.run("build").succeeded();
        byte[] built = Files.readAllBytes(warehouse);
        assertThat(cafe.run("plan").succeeded().out()).doesNotContain("insert into");
        assertThat(cafe.run("plan", "--rebuild").succeeded().out()).contains("delete from \"fact_sale\";");
        assertThat(warehouse).hasBinaryContent(built);
    }
}
