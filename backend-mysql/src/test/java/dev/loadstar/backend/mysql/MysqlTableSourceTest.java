package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.graph.Staging;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MysqlTableSourceTest {
    @Test
    void aTableSourceHasTheDeclaredTypes(@TempDir Path folder) throws IOException, SQLException {
        Target target = Target.fresh(new MysqlBackend(), folder, Optional.of(Databases.server()));
        try (Workbench session = new Workbench(target)) {
            session.execute("""
                    create table raw (name varchar(9) character set latin1, seen timestamp null, born date, made datetime,
                      big bigint unsigned, ok boolean, flag bit(1), bits bit(8), y year, f float, price decimal(5,2), b blob)""", """
                    insert into raw values
                      ('a', '2025-07-01 10:00:00', '0000-00-00', '2025-01-01 08:00:00', 1, true, 1, 5, 2024, 0.1, 1.5, 'x'),
                      ('B', null, '2024-00-15', null, 18446744073709551615, false, 0, null, null, null, null, null)""");
        }
        Files.writeString(
                folder.resolve("loadstar.yaml"), "{name: m, timezone: Europe/Berlin, sources: {t: {table: raw}}}");

        assertThat(Staging.dataColumns(target.loadstar().validate().get(0)).stream()
                        .map(column -> column.type().toString()))
                .containsExactly(
                        "text",
                        "timestamp",
                        "date",
                        "timestamp",
                        "integer",
                        "boolean",
                        "boolean",
                        "integer",
                        "integer",
                        "double",
                        "decimal(5,2)");
        assertThat(target.loadstar().build().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("'b' is not staged: it is binary"),
                        warning -> assertThat(warning).contains("'born' has 1 value"),
                        warning -> assertThat(warning).contains("'big' has 1 value"));
        String query =
                "select concat_ws('|', name, seen, born, made, big, ok, flag, bits, y, f, price) from stg_t order by _row";
        assertThat(target.loadstar().sql(query).rows().stream().map(row -> row.get(0)))
                .containsExactly(
                        "B|0|0", "a|2025-07-01 12:00:00.000000|2025-01-01 08:00:00.000000|1|1|1|5|2024|0.1|1.50");
    }
}
