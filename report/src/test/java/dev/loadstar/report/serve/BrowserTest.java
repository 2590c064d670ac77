package dev.loadstar.report.serve;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answers;
import dev.loadstar.report.Page;
import dev.loadstar.testkit.server.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The report and the explorer in headless Chromium. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BrowserTest {
    private static final int PHONE = 390;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Browser browser;
    private Loadstar shop;
    private Server shopServer;
    private Site stall;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        Path chromium = Optional.ofNullable(System.getenv("LOADSTAR_CHROMIUM"))
                .map(Path::of)
                .orElseGet(() -> Installed.program("chromium", "chromium-browser", "google-chrome"));
        Playwright playwright = closing(Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"))));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(chromium)
                        .setArgs(List.of("--disable-gpu", "--disable-quic", "--disable-sync")));
        PlaywrightAssertions.setDefaultAssertionTimeout(15_000);
        shop = Loadstar.project(Path.of("../examples/shop"))
                .backend("sqlite")
                .url("jdbc:sqlite:" + folder.resolve("shop.sqlite"));
        shop.build();
        shopServer = closing(Server.start(shop, 0));
        stall = closing(new Site("sqlite", folder, Limits.DEFAULT));
        stall.build();
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void aSavedQuestionIsFilteredToOneMerchant() {
        String[] items = {"Espresso beans", "Filter blend", "Decaf beans"};
        try (Tab tab = open(shopServer, "")) {
            tab.page.locator("a[href='#explore?query=top_items']").click();
            assertThat(tab.column(1).last()).not().hasText("Alder Roasters");
            tab.pick("Add a filter", "merchant.name");
            tab.control(AriaRole.SEARCHBOX, "Search").fill("alder");
            assertThat(tab.page.locator("dialog label")).hasText(new String[] {"Alder Roasters"});
            tab.control(AriaRole.CHECKBOX, "Alder Roasters").check();
            tab.press("Apply");
            assertThat(tab.column(2)).hasText(items);
            assertThat(tab.page.locator("#explorer-sql")).containsText("'Alder Roasters'");
            assertThat(tab.page.url()).endsWith("#explore?query=top_items&in.merchant.name=Alder+Roasters");

            tab.page.goBack();
            assertThat(tab.column(1).last()).not().hasText("Alder Roasters");
            tab.page.goForward();
            assertThat(tab.column(2)).hasText(items);
            tab.page.reload();
            assertThat(tab.column(2)).hasText(items);
            tab.page.setViewportSize(PHONE, 800);
            tab.page.waitForCondition(() -> !tab.scrollsSideways());
        }
    }

    @Test
    void aQuestionIsBuiltFromLists() {
        try (Tab tab = open(stall.server, "#explore")) {
            tab.pick("Add a metric", "sold");
            assertThat(tab.column(1)).hasText("16");
            assertThat(tab.control(AriaRole.BUTTON, "Add a metric")).isFocused();
            tab.pick("Add a grouping", "note");
            assertThat(tab.column(2)).hasCount(2);
            tab.pick("Add a grouping", "id");
            assertThat(tab.column(3)).hasCount(4);
            tab.control(AriaRole.COMBOBOX, "Order").selectOption("sold desc");
            assertThat(tab.column(3)).hasText(new String[] {"9", "4", "2", "1"});
            tab.control(AriaRole.SPINBUTTON, "Top").fill("1");
            tab.page.keyboard().press("Enter");
            assertThat(tab.column(3)).hasText(new String[] {"9"});
            tab.control(AriaRole.CHECKBOX, "in each note").check();
            assertThat(tab.column(3)).hasText(new String[] {"9", "2"});
            tab.pick("Add a filter", "day");
            tab.page.locator("dialog [name=at_most]").fill("2024-01-02");
            tab.press("Apply");
            assertThat(tab.column(3)).hasText(new String[] {"4", "1"});
            tab.pick("Add a filter", "note");
            tab.control(AriaRole.COMBOBOX, "Test").selectOption("is_null");
            tab.press("Apply");
            assertThat(tab.column(3)).hasText(new String[] {"1"});
            tab.press("Remove note has no value");
            assertThat(tab.column(3)).hasText(new String[] {"4", "1"});
        }
    }

    @Test
    void onlyWhatAllMetricsReachIsOffered() {
        try (Tab tab = open(shopServer, "#explore?metric=revenue&metric=shipments")) {
            tab.press("Add a grouping");
            assertThat(tab.page.locator("dialog")).containsText("customer.city");
            assertThat(tab.page.locator("dialog")).not().containsText("merchant.name");
        }
    }

    @Test
    void aSavedQuestionKeepsAndShowsItsConditions() {
        try (Tab tab = open(stall.server, "#explore?query=large")) {
            assertThat(tab.control(AriaRole.GROUP, "Filters")).containsText("where units > 1");
            assertThat(tab.control(AriaRole.GROUP, "Filters")).containsText("having sold > 2");
            tab.pick("Add a metric", "sales");
            assertThat(tab.column(3)).hasText(new String[] {"1", "1"});
            tab.control(AriaRole.COMBOBOX, "Saved question").selectOption("written");
            assertThat(tab.column(1)).hasText(new String[] {"4"});
        }
    }

    @Test
    void swappingAMetricKeepsTheRankingTheChartAndTheConditions() {
        try (Tab tab = open(stall.server, "#explore?query=large&order=sold+desc&limit=1&chart=bar")) {
            assertThat(tab.column(2)).hasText(new String[] {"9"});
            tab.press("Remove sold");
            tab.control(AriaRole.BUTTON, "Units").dblclick();
            assertThat(tab.page.locator("#explorer-table th").last()).hasText("Units");
            assertThat(tab.column(2)).hasText(new String[] {"9"});
            assertThat(tab.page.url()).contains("query=large", "order=units+desc", "limit=1", "chart=bar");

            // The click that leaves the field counts too.
            tab.control(AriaRole.SPINBUTTON, "Limit").fill("5");
            tab.control(AriaRole.BUTTON, "Remove having sold > 2").click(new Locator.ClickOptions().setDelay(300));
            assertThat(tab.column(2)).hasText(new String[] {"9", "4", "2"});

            tab.control(AriaRole.LINK, "Metrics").click();
            tab.control(AriaRole.LINK, "Explore").click();
            assertThat(tab.page.url()).contains("limit=5", "without=");
        }
    }

    @Test
    void filtersOfOneColumnAddUpAndTakeWhatIsTyped() {
        try (Tab tab = open(stall.server, "#explore?metric=sold")) {
            for (String[] step : new String[][] {{"ànn ", "11"}, {"hara", "9"}}) {
                tab.pick("Add a filter", "seller.name");
                tab.control(AriaRole.COMBOBOX, "Test").selectOption("not_in");
                tab.control(AriaRole.SEARCHBOX, "Search").fill(step[0]);
                tab.page.keyboard().press("Enter");
                assertThat(tab.column(1)).hasText(step[1]);
            }
            tab.pick("Add a filter", "seller.name");
            assertThat(tab.control(AriaRole.CHECKBOX, "Ann")).not().isChecked();
            tab.press("Apply");
            assertThat(tab.page.locator("dialog")).containsText("Pick or type a value");
        }
    }

    @Test
    void aRangeFromAnAddressIsShownKeptAndNeverBackwards() {
        try (Tab tab = open(stall.server, "#explore?metric=sold&above.id=2")) {
            tab.press("id > 2");
            assertThat(tab.page.locator("dialog [name=above]")).hasValue("2");
            tab.page.locator("dialog [name=at_most]").fill("1");
            tab.press("Apply");
            assertThat(tab.page.locator("dialog")).containsText("ends before it starts");
            tab.page.locator("dialog [name=at_most]").fill("3");
            tab.press("Apply");
            assertThat(tab.column(1)).hasText("2");
        }
    }

    @Test
    void aWrongAddressSaysSoAndBackReturnsToThePlace() {
        try (Tab tab = open(shopServer, "#tables/fact_sael")) {
            assertThat(tab.page.locator("#lost")).containsText("no page #tables/fact_sael");
            tab.control(AriaRole.LINK, "Dashboard").click();
            assertThat(tab.page.locator("#lost")).isHidden();
            tab.page.evaluate("scrollTo(0, 300); location.hash = '#builds'");
            assertThat(tab.page.locator("[data-page=builds]")).isVisible();
            tab.page.goBack();
            tab.page.waitForFunction("scrollY === 300");
        }
    }

    @Test
    void aQueryInSqlStaysWhenItsChartIsLeftToThePage() {
        try (Tab tab = open(stall.server, "#explore?query=written&chart=table")) {
            tab.press("Auto");
            assertThat(tab.page.locator("#explorer-chart .figure")).hasText("4");
            assertThat(tab.page.url()).endsWith("#explore?query=written");
        }
    }

    @Test
    void aLateReplyIsDropped() {
        try (Tab tab = open(stall.server, "#explore")) {
            List<Route> held = new ArrayList<>();
            tab.page.route("**/api/answer?metric=sold", held::add);
            tab.press("Sold");
            tab.page.waitForCondition(() -> !held.isEmpty());
            List<String> abandoned = new ArrayList<>();
            tab.page.onRequestFailed(request -> abandoned.add(request.url()));
            tab.page.evaluate("location.hash = '#explore?metric=sales'");
            assertThat(tab.column(1)).hasText("4");
            held.get(0).resume();
            tab.page.waitForCondition(() -> !abandoned.isEmpty());
            assertThat(tab.column(1)).hasText("4");
        }
    }

    @Test
    void aQuestionsWarningIsShownOnce() {
        try (Tab tab = open(shopServer, "#explore?metric=revenue&by=placed.year&by=placed.iso_week")) {
            assertThat(tab.page.locator(".caution:visible")).containsText("iso_year");
        }
    }

    @Test
    void aMistakeIsShownInPlaceAndCanBeUndone() {
        try (Tab tab = open(stall.server, "#explore?metric=sold&by=seller.nmae")) {
            assertThat(tab.page.locator("#explorer-notice")).containsText("Did you mean");
            tab.press("Remove seller.nmae");
            assertThat(tab.column(1)).hasText("16");
            assertThat(tab.complaints).singleElement().asString().contains("status of 400");
            tab.complaints.clear();
        }
    }

    @Test
    void aPageThatWaitsForABuildOpensByItself(@TempDir Path folder) throws IOException {
        try (Site site = new Site("sqlite", folder, Limits.DEFAULT);
                Tab tab = open(site.server, "#explore?metric=sold")) {
            assertThat(tab.page.locator("main")).containsText("Nothing is built yet");
            site.build();
            assertThat(tab.column(1)).hasText("16");
            tab.complaints.removeIf(complaint -> complaint.contains("status of 409"));
        }
    }

    @Test
    void aMembersNameIsTextInTheExplorer() {
        try (Tab tab = open(stall.server, "#explore?query=sellers")) {
            assertThat(tab.column(1).first()).hasText(Site.SCRIPT);
            assertTooltipIsText(tab.page.locator("#explorer-chart"));
            tab.pick("Add a filter", "seller.name");
            tab.control(AriaRole.CHECKBOX, Site.SCRIPT).check();
            tab.press("Apply");
            assertThat(tab.column(1)).hasText(new String[] {Site.SCRIPT});
            tab.press("Table");
            assertThat(tab.page.locator("#explorer-chart")).isHidden();
            assertThat(tab.control(AriaRole.GROUP, "Filters")).containsText(Site.SCRIPT);
            assertThat(tab.page.locator("main script:not([type]), main img")).hasCount(0);
        }
    }

    @Test
    void aMembersNameIsTextInTheReport(@TempDir Path folder) throws IOException {
        try (Tab tab = report(stall.target.loadstar(), folder)) {
            Locator dashboard = tab.page.locator("[data-page=dashboard]");
            assertThat(dashboard).containsText("<img src=x onerror=alert(2)>");
            assertTooltipIsText(dashboard);
            dashboard.locator("[data-query=sellers] .switch button").last().click();
            assertThat(dashboard.locator("[data-query=sellers] td").first()).hasText(Site.SCRIPT);
            assertThat(tab.page.locator("main script:not([type]), main img")).hasCount(0);
        }
    }

    @Test
    void everyPageOfTheReportWorksFromAFile(@TempDir Path folder) throws IOException {
        try (Tab tab = report(shop, folder)) {
            assertThat(tab.page.locator("[data-page=dashboard]")).containsText("Alder Roasters");
            assertThat(tab.page.locator("a[href^='#explore']")).hasCount(0);
            List<Locator> links = tab.page.locator("nav[aria-label=Pages] a").all();
            assertThat(links)
                    .hasSameSizeAs(tab.page
                            .locator("[data-page]:not([data-page*='/'])")
                            .all());
            for (int width : List.of(1280, PHONE)) {
                tab.page.setViewportSize(width, 800);
                for (Locator link : links) {
                    link.press("Enter");
                    Locator shown = tab.page.locator("[data-page]:visible");
                    assertThat(shown)
                            .hasAttribute("data-page", link.getAttribute("href").substring(1));
                    assertThat(shown.locator(".card").first()).isVisible();
                    tab.page.waitForCondition(() -> !tab.scrollsSideways());
                }
                tab.page.evaluate("location.hash = '#tables/fact_sale'");
                assertThat(tab.page.locator("[data-page]:visible")).containsText("not_refund");
                tab.page.waitForCondition(() -> !tab.scrollsSideways());
                tab.press("Dark mode");
                assertThat(tab.page.locator("html")).hasAttribute("data-theme", width == PHONE ? "light" : "dark");
            }
        }
    }

    @Test
    void timeRunsInOrderAndAnEmptyPeriodIsZeroOrAGap(@TempDir Path folder) throws IOException {
        Loadstar periods = Loadstar.project(Path.of("src/test/resources/periods"))
                .backend("sqlite")
                .url("jdbc:sqlite:" + folder.resolve("periods.sqlite"));
        periods.build();
        String expected = """
                months: line 2023-12..2024-04 1 9 0 0 20 | 1 3 _ _ 20 | 1 4 _ _ 20 | 1 3 _ _ 20
                series: line 2023-12..2024-04 0 6 0 0 20 | 1 3 0 0 0
                quarters: bar FY2024-Q4..FY2025-Q1 10 20
                weeks: line 2023-W52..2024-W03 1 5 0 4
                weekdays: bar Monday..Friday 5 24 0 0 1
                hours: bar 10..14 20 0 6 0 3
                day_and_hour: line 2024-01-01T12:00..2024-01-01T14:00 2 0 3
                own_hours: line 2024-01-01T12:00..2024-01-01T14:00 2 0 3
                own_days: line 2023-12-29T00:00..2024-01-01T00:00 1 0 0 5
                own_months: line 2023-12..2024-04 1 9 0 0 20
                ages: line 1900-01-01T00:00..2024-04-02T10:00 1 0 0 2 0 3 0 0 4 0 0 20
                ranking: list 2024-04..2023-12 20 9 7 1
                best: line 2024-01..2024-04 9 _ _ 20
                first: line 2023-12..2024-04 1 9 0 0 20
                large: line 2024-01..2024-04 9 _ _ 20
                filtered: line 2023-12..2024-04 1 9 _ 0 20
                winter: line 1..12 9 0 _ _ _ _ _ _ _ _ 0 1
                written: line 2023-12..2024-04 1 9 0 0 20 | 1 4 _ _ 20
                written_filter: line 2023-12..2024-04 1 3 _ _ 1
                written_ranking: list 2024-04..2023-12 20 9 7 1
                selected: line 2023-12..2024-04 1 9 0 0 20 | 1 4 _ _ 20
                selected_filter: line 2023-12..2024-04 1 3 _ _ 1
                selected_having: line 2024-01..2024-04 9 _ _ 20
                selected_ranking: list 2024-04..2023-12 20 9 7 1
                selected_numbers: list 1..3 1 1 1
                """;
        try (Tab tab = report(periods, folder)) {
            assertThat(tab.page.locator("[data-query]").all().stream()
                            .map(card -> card.getAttribute("data-query") + ": " + drawn(card) + "\n")
                            .collect(Collectors.joining()))
                    .isEqualTo(expected);
        }
    }

    @Test
    void aColumnIsFollowedThroughTheFlow(@TempDir Path folder) throws IOException {
        try (Tab tab = report(Club.in(folder).reader(), folder)) {
            tab.control(AriaRole.LINK, "Flow").click();
            tab.page.locator(".flow [data-box=stg_spending]").click();
            tab.control(AriaRole.LINK, "stg_payments.amount").click();
            assertThat(tab.page.locator("[id='tables/stg_payments/amount']")).isFocused();
            tab.control(AriaRole.LINK, "Follow amount").click();
            Locator passed = tab.page.locator(".flow .traced .followed:not(:empty)");
            assertThat(passed).hasText(new String[] {"amount", "total", "paid", "revenue", "most"});
            assertThat(tab.page.locator(".flow path.traced")).hasCount(4);

            tab.control(AriaRole.COMBOBOX, "Follow a column").selectOption("stg_webshop/town");
            assertThat(passed).hasText(new String[] {"town", "city", "city", "person_city", "city"});
            tab.page.goBack();
            assertThat(passed.first()).hasText("amount");
            tab.control(AriaRole.COMBOBOX, "Follow a column").selectOption("");
            assertThat(passed).hasCount(0);
        }
    }

    @Test
    void theShopsDaysAndMonthsAreAllThereInTheExplorer() {
        try (Tab tab = open(shopServer, "#explore?query=daily_revenue")) {
            Locator chart = tab.page.locator("#explorer-chart");
            assertThat(drawn(chart).split(" ", -1))
                    .hasSize(2 + 46)
                    .filteredOn("0"::equals)
                    .hasSize(22);
            tab.control(AriaRole.COMBOBOX, "Saved question").selectOption("revenue_by_category");
            assertThat(tab.page.locator("#explorer-table th").first()).hasText("Item category");
            tab.pick("Add a grouping", "placed.year_month");
            assertThat(tab.page.locator("#explorer-table th")).hasCount(3);
            assertThat(drawn(chart)).contains(" 2024-01..2024-02 ");
        }
    }

    /** What ECharts was given: the kind of chart, the ends of its axis, and each series, with _ for a gap. */
    private static String drawn(Locator around) {
        around.locator("[_echarts_instance_]").first().waitFor();
        return (String) around.evaluate("""
                around => {
                  const charts = [...around.querySelectorAll('.plot')].map(plot => echarts.getInstanceByDom(plot).getOption());
                  const [{ xAxis: [x], yAxis: [y], series: [first] }] = charts;
                  const axis = y.type === 'category' ? y : x;
                  const name = i => axis.type === 'time'
                      ? new Date(first.data[i][0]).toISOString().slice(0, 16) : axis.axisLabel.formatter(i);
                  const values = charts.flatMap(chart => chart.series).map(series =>
                      series.data.map(point => [point].flat().at(-1) ?? (series.connectNulls ? '~' : '_')).join(' '));
                  return `${axis === y ? 'list' : first.type} ${name(0)}..${name(first.data.length - 1)} ${values.join(' | ')}`;
                }""");
    }

    /** The member is the first of its chart. */
    private static void assertTooltipIsText(Locator around) {
        Locator chart = around.locator("[_echarts_instance_]").first();
        chart.evaluate("chart => echarts.getInstanceByDom(chart)"
                + ".dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0})");
        assertThat(chart.locator(".tip")).containsText(Site.SCRIPT);
    }

    private Tab open(Server server, String hash) {
        return new Tab(browser, server.address().toString(), hash);
    }

    private Tab report(Loadstar project, Path folder) throws IOException {
        Path file = folder.resolve("report.html");
        try (Answers answers = project.answers()) {
            Files.writeString(file, Page.render(answers, Page.Mode.FILE).html());
        }
        return new Tab(browser, file.toUri().toString(), "");
    }

    private <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }
}
