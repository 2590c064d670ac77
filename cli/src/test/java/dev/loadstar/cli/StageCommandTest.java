package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answers;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.sql.Table;
import dev.loadstar.state.RunHistory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StageCommandTest {
    private static final String DAY = "2025-01-01";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void aStarThatIsStagedPieceByPieceEqualsOneThatIsBuiltAtOnce(String backend) throws IOException {
        Project whole = Project.copy("shop", folder.resolve("whole"), backend);
        Project pieces = Project.copy("shop", folder.resolve("pieces"), backend);
        Loadstar shop = Loadstar.project(pieces.folder());
        whole.run("build", "--as-of", DAY).succeeded();
        for (String source : shop.workflow().sources()) {
            pieces.run("stage", source, "--as-of", DAY).succeeded();
        }
        pieces.run("build", "--staged", "--as-of", DAY).succeeded();

        List<Table> star = shop.validate().stream()
                .filter(table -> table.kind() != Table.Kind.STAGING)
                .toList();
        assertThat(star).isNotEmpty();
        for (Table table : star) {
            // Each piece is a run of its own, so the run's number differs.
            String all = table.columnNames().stream()
                    .filter(name -> !name.equals("_run"))
                    .collect(Collectors.joining("\", \"", "select \"", "\" from " + table.name()));
            assertThat(pieces.rows(all)).as(all).isNotEmpty().containsExactlyInAnyOrderElementsOf(whole.rows(all));
        }
    }

    @Test
    void printsTheLedgerOfTheSourcesThatItNames() throws IOException {
        Project shop = Project.copy("shop", folder, "sqlite");
        assertThat(shop.run("stage", "orders", "items").succeeded().out())
                .containsPattern("stg_orders +24 +24 +0\n")
                .contains("stg_items", "Staged into ")
                .doesNotContain("stg_customers", "loaded");
        assertThat(shop.run("stage", "orders", "--json").succeeded().json()).containsEntry("status", "ok");
        assertThat(shop.run("stage", "order", "--json").failed(2, "'orders'").json())
                .containsEntry("status", "failed");
        shop.run("stage").failed(2, "SOURCE");
        shop.run("sql", "select * from fact_sale").failed(2, "fact_sale");
    }

    @Test
    void theReportsHistoryHasTheBuildsAndCreditsThemWithWhatWasStagedForThem() throws IOException {
        Loadstar shop = Loadstar.project(Project.copy("shop", folder, "sqlite").folder());
        shop.stage("orders");
        shop.build(BuildOptions.DEFAULT.withStagedSources(List.of("orders")));
        shop.stage("orders");
        shop.stage("items");
        try (Answers answers = shop.answers()) {
            assertThat(answers.history(1).runs()).singleElement().satisfies(run -> {
                assertThat(run).extracting(RunHistory.Run::number).isEqualTo(2L);
                assertThat(run.succeeded()).isTrue();
                assertThat(run.read()).isEqualTo(8 + 24 + 53 + 69 + 12 + 20);
            });
        }
    }
}
