package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.run.BuildOptions;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB compares every pair of rows where it joins to a long text that has no index. */
class TextJoinsTest {
    @Test
    void whatABuildJoinsByTextHasAnIndex(@TempDir Path project) throws IOException {
        Target target = Target.fresh(new MysqlBackend(), project, Optional.of(Databases.server()));
        Files.writeString(project.resolve("people.csv"), "id,city\nada,Porto\n");
        Files.writeString(project.resolve("loadstar.yaml"), """
                name: shop
                sources:
                  people: {path: people.csv}
                dimensions:
                  person: {from: people, key: id, columns: [id, city], history: [city]}
                  flags: {from: people, junk: true, columns: [id, city]}
                """);

        assertThat(target.loadstar().plan(BuildOptions.DEFAULT).tasks().stream()
                        .flatMap(task -> task.statements().stream())
                        .filter(statement ->
                                statement.matches("(?s)create table \"\\w+_(affected|timeline|tiles)\".*")))
                .hasSize(3)
                .allSatisfy(statement -> assertThat(statement).contains("index loadstar_key (\"id\""));

        target.loadstar().build();
        String indexed = "select column_name from information_schema.statistics where table_schema = database()"
                + " and table_name = 'dim_flags' and index_name = 'loadstar_key' order by seq_in_index";
        assertThat(target.loadstar().sql(indexed).rows().stream().map(row -> row.get(0)))
                .containsExactly("id", "city");
    }
}
