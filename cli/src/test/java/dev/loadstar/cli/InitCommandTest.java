package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    @TempDir
    Path folder;

    private void file(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve("data"));
        Files.writeString(folder.resolve("data").resolve(name), content);
    }

    private Outcome init() {
        return Outcome.of("init", folder.resolve("shop"), "--from", folder.resolve("data"));
    }

    private String model() throws IOException {
        return Files.readString(folder.resolve("shop/loadstar.yaml"));
    }

    private List<String> built(String query) {
        Project project = new Project(folder.resolve("shop"), List.of());
        project.run("build").succeeded();
        return project.rows(query);
    }

    @Test
    void writesOnceWithRelativePaths() throws IOException {
        file("sales_2023.csv", "id,amount\n1,2.50\n");
        file("sales_2024.csv", "id,amount\n2,3.25\n");
        assertThat(init().succeeded().out()).contains("fact_sale: 2 rows");
        String model = model();
        assertThat(model).contains("path: ../data/sales_*.csv", "amount: decimal(12,2)");
        init().failed(2, "never overwrites");
        assertThat(model()).isEqualTo(model);
    }

    @Test
    void leavesNothingBehindIfThereIsNoData() {
        init().failed(3, "no file or folder");
        assertThat(folder.resolve("shop")).doesNotExist();
    }

    @Test
    void guessesNoEncoding() throws IOException {
        file("notes.csv", "");
        file("towns.csv", "town,people\nRome,3\n");
        Files.writeString(folder.resolve("data/cafes.csv"), "id,name\n1,Café\n", StandardCharsets.ISO_8859_1);
        init().failed(1, "cafes.csv, row 1", "--encoding");
        assertThat(folder.resolve("shop")).doesNotExist();
        Outcome.of("init", folder.resolve("shop"), "--from", folder.resolve("data"), "--encoding", "ansi")
                .failed(2, "--encoding", "'ansi'");
        Outcome named = Outcome.of(
                "init", folder.resolve("shop"), "--from", folder.resolve("data"), "--encoding", "windows-1252");
        assertThat(named.succeeded().err()).contains("notes is left out");
        assertThat(built("select name from fact_cafe")).containsExactly("Café");
    }

    @Test
    void oddNamesStayText() throws IOException {
        file(
                "2024 ${x} #1.csv",
                "null,a: b,\"say \"\"hi\"\"\",数量,1st,${y},Id,ID,x,x,date_key,date\n1,2,3,4,5,6,7,8,9,10,11,2024-01-31\n");
        init().succeeded();
        assertThat(
                        built(
                                "select \"null\", a_b, say_hi, \"column\", column_1st, y, id, id_2, source_date_key, date_key from fact_table_2024_x_1"))
                .containsExactly("1,2,3,4,5,6,7,8,11,20240131");
    }

    @Test
    void keepsAPasswordOutOfTheModel() throws IOException, SQLException {
        String schema = "init_" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = DriverManager.getConnection(PostgresServer.url())) {
            Statements.execute(
                    connection,
                    "create schema " + schema,
                    "create table " + schema + ".sales as select 1 as id, 2.50::numeric as amount");
        }
        String url = PostgresServer.url() + (PostgresServer.url().contains("?") ? "&" : "?")
                + "sslpassword=hunter2&currentSchema=" + schema;
        Outcome outcome =
                Outcome.of("init", folder.resolve("shop"), "--from", url).succeeded();
        assertThat(model()).contains("${env:SHOP_SOURCE_URL}", "amount: decimal(12,2)");
        assertThat(outcome.err()).contains("SHOP_SOURCE_URL");
        assertThat(model() + outcome.out() + outcome.err()).doesNotContain("hunter2");
        Outcome.run(false, Map.of("SHOP_SOURCE_URL", url), "build", folder.resolve("shop"))
                .succeeded();
    }
}
