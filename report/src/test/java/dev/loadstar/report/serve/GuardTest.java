package dev.loadstar.report.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the server refuses, on any engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GuardTest {
    private static final String TOTAL = "/api/answer?metric=sold";

    private Site site;

    @BeforeAll
    void serve(@TempDir Path folder) throws IOException {
        site = new Site("sqlite", folder, Limits.DEFAULT);
        site.build();
    }

    @AfterAll
    void stop() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource({
        "Host: localhost:9000, 200",
        "Host: 127.0.0.1, 200",
        "Host: other.example, 403",
        "Host: localhost.other.example, 403",
        "Host: 127.0.0.1.other.example:80, 403"
    })
    void answersOnlyByALoopbackName(String host, int status) {
        assertThat(site.send("GET /", host).status()).isEqualTo(status);
        assertThat(site.send("GET " + TOTAL, host).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site: same-origin, 200",
        "Sec-Fetch-Site: same-site, 403",
        "Sec-Fetch-Site: cross-site, 403",
        "Origin: http://other.example, 403",
        "Origin: null, 403",
        "Content-Length: 5, 413"
    })
    void answersOnlyWhatItsPagesSend(String header, int status) {
        assertThat(site.get(TOTAL, header).status()).isEqualTo(status);
    }

    @Test
    void aLinkOnAnotherSiteOpensThePageAlone() {
        String other = "Sec-Fetch-Site: cross-site";
        assertThat(site.get("/", other, "Sec-Fetch-Dest: document").status()).isEqualTo(200);
        assertThat(site.get("/", other, "Sec-Fetch-Dest: iframe").status()).isEqualTo(403);
        assertThat(site.get(TOTAL, other, "Sec-Fetch-Dest: document").status()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource({
        "POST /, 405",
        "DELETE /api/answer, 405",
        "HEAD /, 405",
        "GET /loadstar.yaml, 404",
        "GET /../sales.csv, 404"
    })
    void onlyReadsAndServesNoFile(String request, int status) {
        assertThat(site.send(request, "Host: localhost").status()).isEqualTo(status);
    }

    /** Some releases of the JDK refuse it first. */
    @Test
    void refusesARequestWithNoHost() {
        assertThat(site.send("GET /", "Accept: */*").status()).isIn(400, 403);
    }

    @Test
    void refusesALongAddress() {
        assertThat(site.get(TOTAL + "&in.note=" + "x".repeat(20_000)).status()).isEqualTo(414);
    }

    @Test
    void tellsTheBrowserToGuardThePage() {
        assertThat(site.get("/").head())
                .contains("default-src 'none'", "frame-ancestors 'none'", "nosniff", "no-store", "no-referrer")
                .doesNotContainIgnoringCase("Access-Control");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sql        | select 1     | unknown part
        where      | units > 1    | unknown part
        having     | sold > 1     | unknown part
        metric     | sold + 1     | names only
        metric     | sould        | sold
        by         | units + 1    | units + 1
        order      | sold * 2     | neither a metric
        limit      | 1; select 1  | whole number
        in.units   | 1 or true    | is integer
        like.units | 1            | no filter
        chart      | pie          | no chart
        query      | written      | written in SQL
        """)
    void takesNamesAndValuesAlone(String name, String value, String complaint) {
        Site.Response response = site.get(TOTAL + "&" + name + "=" + URLEncoder.encode(value, UTF_8));
        assertThat(response.status()).isEqualTo(400);
        assertThat(response.body()).contains(complaint);
    }

    @Test
    void aRequestWithNoTurnIsToldToWait() throws IOException {
        Limits full = new Limits(1, Duration.ofSeconds(1), 0, Duration.ZERO);
        try (Site crowded = new Site("sqlite", site.target.project(), full)) {
            assertThat(crowded.get(TOTAL).head()).contains(" 503 ").containsIgnoringCase("Retry-After");
        }
    }

    @Test
    void aPortInUseIsExplained() {
        int port = site.server.address().getPort();
        assertThatThrownBy(() -> Server.start(site.target.loadstar(), port))
                .hasMessageContainingAll("port " + port, "--port");
    }

    @Test
    void aPasswordIsNeverShown() {
        Problem bug = Problem.of(new IllegalStateException("jdbc:postgresql://db/star?password=hunter2"));
        assertThat(bug.message()).contains("db/star").doesNotContain("hunter2");
    }
}
