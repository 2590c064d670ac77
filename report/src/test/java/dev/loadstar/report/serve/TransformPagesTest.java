package dev.loadstar.report.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.answer.Answers;
import dev.loadstar.report.Page;
import dev.loadstar.report.Standing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transforms, saved selects and the lineage of columns on the pages. */
class TransformPagesTest {
    private Club club;

    @BeforeEach
    void build(@TempDir Path folder) throws IOException {
        club = Club.in(folder);
    }

    @Test
    void columnsAreTracedWithoutTheSources() throws IOException {
        Files.delete(club.folder().resolve("payments.csv"));
        String html = html();
        assertThat(cautions()).isEmpty();
        assertThat(row(html, "dim_person/city")).contains("From stg_crm.city stg_webshop.town Through stg_people.city");
        assertThat(row(html, "fact_visit/person_key"))
                .contains("From stg_crm.email stg_webshop.mail Through stg_people.email stg_spending.email");
        assertThat(row(html, "mart_cities/revenue"))
                .contains("From stg_payments.amount Through stg_spending.total fact_visit.paid");
        assertThat(row(html, "mart_towns/city")).contains("text", "Through stg_people.city");
        assertThat(row(html, "stg_payments/amount"))
                .contains("Feeds stg_spending.total fact_visit.paid mart_cities.revenue best.most");
        assertThat(row(html, "stg_payments/payer"))
                .contains("Shapes the rows of stg_spending")
                .doesNotContain("Feeds");
        assertThat(row(html, "stg_crm/phone")).doesNotContain("Feeds", "Shapes", "Follow");
        assertThat(html).contains("href=\"#tables/stg_webshop/town\"").doesNotContain("Atlantis", "mart_towns/_row");
        assertThat(page(html, "tables/stg_spending"))
                .contains(
                        "the select in spending.sql",
                        "What each known person paid",
                        "${floor}",
                        "email key",
                        "positive",
                        "7 read in run 1",
                        "3 made")
                .doesNotContain("%");
        assertThat(page(html, "flow"))
                .containsSubsequence("Sources", "Transforms stg_people", "Transforms, step 2 stg_spending", "Facts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        spending.sql  | y.amount >        | y.amount >=        | Changed in the model and not built: stg_spending.
        loadstar.yaml | lower(email)      | upper(email)       | Changed in the model and not built: stg_people.
        loadstar.yaml | Atlantis          | York               | Changed in the model and not built: stg_people.
        loadstar.yaml | ${hidden}         | ${env:HIDDEN}      | May have changed in the model since it was built: stg_people.
        loadstar.yaml | order by 2 desc   | order by 1         | Changed in the model and not built: mart_towns.
        """)
    void anEditThatIsNotBuiltIsNamed(String file, String before, String after, String caution) throws IOException {
        club.edit(file, before, after);
        assertThat(cautions()).singleElement().asString().startsWith(caution);
        assertThat(page(html(), "tables/stg_people"))
                .contains("Transform", "Made from stg_crm stg_webshop", "union select");
    }

    @Test
    void aCommentChangesNothing() throws IOException {
        club.edit("spending.sql", "known person", "member");
        club.edit("loadstar.yaml", "from webshop", "from webshop -- the newer system");
        assertThat(cautions()).isEmpty();
    }

    @Test
    void aSelectOverStagingIsAheadOfTheStar() throws IOException {
        club.edit("payments.csv", "8.00", "9.00");
        club.builder().stage("payments");
        assertThat(cautions())
                .singleElement()
                .asString()
                .contains("Stale", "fact_visit", "mart_cities", "stg_spending")
                .doesNotContain("people");
        assertThat(page(html(), "dashboard"))
                .contains("Raw Staged, not published {", "Best Stale {", "Cities Stale {", "Towns {");
    }

    private List<String> cautions() {
        try (Answers answers = club.reader().answers()) {
            return Standing.cautions(answers);
        }
    }

    private String html() {
        try (Answers answers = club.reader().answers()) {
            return Page.render(answers, Page.Mode.FILE).html();
        }
    }

    private static String row(String html, String column) {
        return words(html, "<tr id=\"tables/" + column + "\"", "</tr>");
    }

    private static String page(String html, String name) {
        return words(html, "<section data-page=\"" + name + "\"", "</section>");
    }

    private static String words(String html, String from, String to) {
        int start = html.indexOf(from);
        return html.substring(start, html.indexOf(to, start))
                .replaceAll("<[^>]*>", " ")
                .replaceAll("\\s+", " ");
    }
}
