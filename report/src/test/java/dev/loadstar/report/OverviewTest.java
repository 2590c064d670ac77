package dev.loadstar.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard of a model that has no saved query. */
class OverviewTest {
    private static final String MODEL = """
        name: shop
        sources:
          sales: {path: sales.csv, columns: {shipped: date, sold: date, amount: integer}}
        dimensions:
          date: {calendar: {}}
        facts:
          sale:
            from: sales
            grain: one row per sale
            dimensions:
              shipped: {dimension: date, by: shipped}
              sold: {dimension: date, by: sold}
            columns: {amount: }
        """;

    @TempDir
    private Path folder;

    @Test
    void withoutMetricsItCountsRowsAlongTheDateOfTheEvent() throws IOException {
        List<Card> cards = cards("");
        assertThat(cards).extracting(Card::name).containsExactly("overview", "sale_rows_by_month");
        assertThat(cards.get(0).answer()).containsEntry("rows", List.of(List.of("3")));
        assertThat(cards.get(1).answer())
                .containsEntry("rows", List.of(List.of("2024-01", "2"), List.of("2024-12", "1")));
    }

    @Test
    void itShowsTheMetricsThatNeedNoPeriod() throws IOException {
        List<Card> cards = cards("""
            metrics:
              before: {value: revenue, offset: 1 month}
              revenue: {fact: sale, value: sum(amount)}
              share: revenue / total(revenue)
            """);
        assertThat(cards).extracting(Card::name).containsExactly("overview", "revenue_by_month");
        assertThat(cards.get(0).answer()).containsEntry("rows", List.of(List.of("12")));
    }

    private List<Card> cards(String metrics) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), MODEL + metrics);
        Files.writeString(folder.resolve("sales.csv"), """
            shipped,sold,amount
            2024-02-01,2024-01-05,3
            2024-02-02,2024-01-06,4
            2025-01-02,2024-12-20,5
            """);
        Loadstar loadstar = Loadstar.project(folder).backend("sqlite");
        loadstar.build();
        try (Answers answers = loadstar.answers()) {
            return Site.read(answers, Page.Mode.FILE).cards();
        }
    }
}
