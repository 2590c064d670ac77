package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuildCommandTest {
    private static final String LINES = "data/order_lines.csv";

    @TempDir
    Path folder;

    @Test
    void printsTheLedgerOnStdoutAndPlainProgressOnStderr() throws IOException {
        Outcome built = Project.cafe(folder, "sqlite").run("build").succeeded();
        assertThat(built.out()).startsWith("""
            table            rows  read  loaded  filtered  duplicates  rejected
            ---------------  ----  ----  ------  --------  ----------  --------
            stg_customers       5     5                                       0
            """).contains("""
            fact_sale           8    10       8         1           1         0

            fact_sale: 1 row filtered by the rule not_refund
            fact_sale: 1 row on the unknown member of shipped
            """, "warehouse.sqlite");
        assertThat(built.err())
                .containsPattern("(?m)^load stg_customers: \\d+\\.\\d\\d s$")
                .doesNotContain("\033", "\r");
        assertThat(built.err().lines().filter(line -> line.matches("warning: .*shipped_within_a_week.*")))
                .hasSize(1);
    }

    @Test
    void coloursATerminalUnlessAskedNotTo() throws IOException {
        Project.cafe(folder, "sqlite");
        String colour = "\033\\[[\\d;]+m";
        assertThat(Outcome.onTerminal(Map.of(), "build", folder).succeeded().out())
                .containsPattern(colour);
        Outcome plain = Outcome.onTerminal(Map.of("NO_COLOR", "1"), "build", folder, "--rebuild")
                .succeeded();
        assertThat(plain.out() + plain.err()).doesNotContainPattern(colour);
        Outcome dumb =
                Outcome.onTerminal(Map.of("TERM", "dumb"), "build", folder).succeeded();
        assertThat(dumb.out() + dumb.err()).doesNotContain("\033");
    }

    @Test
    void jsonListsEveryRuleAndRole() throws IOException {
        Outcome built = Project.cafe(folder, "duckdb").run("build", "--json");
        assertThat(built.succeeded().json())
                .containsEntry("status", "ok")
                .containsEntry("backend", "duckdb")
                .containsKey("seconds")
                .doesNotContainKey("error");
        assertThat(built.out()).contains("\"stg_products\":{\"rows\":4,\"read\":4,\"rejected\":0}", """
            "fact_sale":{"rows":8,"read":10,"loaded":8,"filtered":{"not_refund":1},"duplicates":1,"rejected":0,\
            "merged":0,"unknown":{"customer":0,"product":0,"payment":0,"placed":0,"shipped":1}}""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void badInputIsExplainedAndLeavesTheStarAsItWas(String backend) throws IOException {
        Project shop = Project.cafe(folder, backend);
        shop.run("build").succeeded();
        List<String> before = star(shop);
        // A good change waits beside each bad one, and must not be published either.
        shop.edit("data/customers.csv", "Lyon", "Lille");

        shop.edit(LINES, ",3,6.25,", ",three,6.25,");
        assertFails(shop, 1, "order_lines.csv", "quantity", "three", "bad_values");
        shop.edit(LINES, ",three,6.25,", ",3,0.00,");
        assertFails(shop, 1, "amount_is_positive");
        shop.edit(LINES, "TEA-1,3,0.00,", "TEA-9,3,6.25,");
        assertFails(shop, 1, "TEA-9", "missing");
        shop.edit("loadstar.yaml", "quantity > 0", "quantiy > 0");
        assertFails(shop, 2, "loadstar.yaml:", "'quantity'");
        shop.edit("loadstar.yaml", "quantiy > 0", "quantity > 0");
        Files.delete(folder.resolve(LINES));
        assertFails(shop, 3, "order_lines.csv");

        assertThat(star(shop)).isEqualTo(before);
    }

    @Test
    void aWrongUrlIsNamedWithoutItsSecrets() throws IOException {
        Project shop = Project.cafe(folder, "sqlite");
        shop.run("build").succeeded();
        List<String> before = star(shop);
        HttpServer empty = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        empty.start();
        try {
            String url = "http://127.0.0.1:" + empty.getAddress().getPort() + "/gone.csv";
            shop.edit("loadstar.yaml", "path: ${data}/products.csv", "url: " + url + "?token=hunter2");
            assertFails(shop, 3, url, "404");
        } finally {
            empty.stop(0);
        }
        assertThat(star(shop)).isEqualTo(before);
    }

    @Test
    void aServerThatIsDownExitsWithThreeAndOnlyVerboseShowsTheMaskedTrace() throws IOException {
        int port;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = closed.getLocalPort();
        }
        Project.cafe(folder, "sqlite");
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/shop?user=me&password=hunter2";
        Project shop = new Project(folder, List.of("--backend", "postgres", "--url", url));
        assertFails(shop, 3, "127.0.0.1:" + port);
        shop.run("sql", "select 1").failed(3, "127.0.0.1:" + port);
        assertThat(shop.run("build", "--verbose").err())
                .contains("\tat dev.loadstar.")
                .doesNotContain("hunter2");
    }

    @Test
    void validateTakesVariablesAndTheModelsPathAndMakesNoWarehouse() throws IOException {
        Project.cafe(folder, "sqlite");
        Files.move(folder.resolve("data"), folder.resolve("a=b"));
        assertThat(Outcome.of("validate", folder.resolve("loadstar.yaml"), "--var", "data=a=b")
                        .succeeded()
                        .out())
                .contains("customer_key, email, name, city", "The model is valid: 8 tables.");
        assertThat(folder.resolve("warehouse.sqlite")).doesNotExist();
    }

    private static void assertFails(Project project, int exit, String... phrases) {
        Outcome outcome = project.run("build", "--json").failed(exit, phrases);
        assertThat(outcome.json()).containsEntry("status", "failed").containsKeys("backend", "seconds", "tables");
        assertThat(outcome.err()).endsWith("error: " + outcome.json().get("error") + "\n");
        assertThat(outcome.out() + outcome.err()).doesNotContain("hunter2");
    }

    private static List<String> star(Project shop) {
        return Stream.of("dim_customer order by 1", "dim_product order by 1", "fact_sale order by order_id, line")
                .flatMap(table -> shop.rows("select * from " + table).stream())
                .toList();
    }
}
