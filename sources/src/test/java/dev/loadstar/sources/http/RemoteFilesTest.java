package dev.loadstar.sources.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.Archives;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteFilesTest {
    @TempDir
    Path project;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> reported = new ArrayList<>();
    private final Queue<String> refusals = new ConcurrentLinkedQueue<>();
    private volatile String body = "a\n1\n";
    private volatile String trouble = "";
    private HttpServer server;
    private HttpServer other;

    @BeforeEach
    void start() throws IOException {
        server = serve();
        other = serve();
    }

    @AfterEach
    void stop() {
        server.stop(0);
        other.stop(0);
    }

    private HttpServer serve() throws IOException {
        HttpServer started = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        started.createContext("/", this::answer);
        started.start();
        return started;
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.add(
                exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
        String busy = refusals.poll();
        if (busy != null) {
            exchange.getResponseHeaders().add("Retry-After", busy.substring(4));
            exchange.sendResponseHeaders(Integer.parseInt(busy.substring(0, 3)), -1);
            exchange.close();
            return;
        }
        String location = Map.of("/near.csv", "far.csv", "/far.csv", url(other, "", "t.csv"), "/loop.csv", "loop.csv")
                .get(exchange.getRequestURI().getPath());
        if (location != null || trouble.equals("404")) {
            exchange.getResponseHeaders().add("Location", String.valueOf(location));
            exchange.sendResponseHeaders(location == null ? 404 : 302, -1);
            exchange.close();
            return;
        }
        exchange.sendResponseHeaders(200, trouble.equals("chunks") ? 0 : body.length() + (trouble.isEmpty() ? 0 : 9));
        exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        exchange.getResponseBody().flush();
        if (trouble.isEmpty()) {
            exchange.close();
        } else if (!trouble.equals("stall")) {
            throw new IOException("the server drops the connection");
        }
    }

    private static String url(HttpServer target, String credentials, String rest) {
        return "http://" + credentials + "localhost:" + target.getAddress().getPort() + "/" + rest;
    }

    private List<DataFile> fetch(boolean refresh, String... urls) {
        Progress progress = new Progress() {
            @Override
            public void advanced(long done, OptionalLong total, Measure measure) {
                reported.add(done + "/" + total.orElse(-1) + " " + measure);
            }
        };
        SourceSpec spec =
                new SourceSpec("things", new Origin.Remote(List.of(urls)), ReadOptions.NONE, List.of(), false, false);
        return new RemoteFiles(spec, List.of(urls), new SourceContext(project, ZoneOffset.UTC, refresh, progress))
                .files(new Archives(spec, progress));
    }

    private void assertFails(Fault fault, String reason, boolean refresh, String... urls) {
        assertThatThrownBy(() -> fetch(refresh, urls))
                .isInstanceOfSatisfying(
                        LoadstarException.class, e -> assertThat(e.fault()).isEqualTo(fault))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void readsTheMembersOfAnArchive() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("a.csv"));
            zip.putNextEntry(new ZipEntry("b.csv"));
        }
        server.createContext("/t.zip", exchange -> {
            exchange.sendResponseHeaders(200, bytes.size());
            bytes.writeTo(exchange.getResponseBody());
            exchange.close();
        });
        String url = url(server, "", "t.zip");
        assertThat(fetch(false, url)).extracting(DataFile::name).containsExactly(url + "/a.csv", url + "/b.csv");
        assertThat(fetch(false, url + "#b*")).extracting(DataFile::name).containsExactly(url + "/b.csv");
    }

    private List<Path> cached() throws IOException {
        try (Stream<Path> files = Files.walk(project)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void downloadsOnceUntilAskedAgain() throws IOException {
        String url = url(server, "", "t.csv");
        Path copy = fetch(false, url).get(0).path();
        body = "a\n2\n";
        assertThat(fetch(false, url).get(0).path()).hasContent("a\n1\n").hasParent(project.resolve(".loadstar/cache"));
        assertThat(reported).containsExactly("4/4 BYTES");
        trouble = "cut";
        assertFails(Fault.ENVIRONMENT, "earlier copy is kept", true, url);
        assertThat(cached()).containsExactly(copy);
        assertThat(copy).hasContent("a\n1\n");
        trouble = "";
        assertThat(fetch(true, url).get(0).path()).hasContent("a\n2\n");
    }

    @Test
    void cachesNoWebPage() throws IOException {
        String url = url(server, "", "t.csv");
        String page = "<!doctype html><title>Log in</title>";
        body = page;
        assertFails(Fault.ENVIRONMENT, "HTML", false, url);
        assertThat(cached()).isEmpty();
        body = "a\n1\n";
        Files.writeString(fetch(false, url).get(0).path(), page);
        assertThat(fetch(false, url).get(0).path()).hasContent(body);
    }

    @Test
    void followsRedirectsAndKeepsCredentialsToTheirServer() {
        assertThat(fetch(false, url(server, "me:p%40ss+@", "near.csv")).get(0).path())
                .hasContent(body);
        assertThat(requests)
                .containsExactly("/near.csv Basic bWU6cEBzcys=", "/far.csv Basic bWU6cEBzcys=", "/t.csv null");
    }

    @Test
    void tellsQueriesApartWithoutShowingThem() {
        String first = url(server, "secret:secret@", "t.csv?secret=1");
        List<DataFile> files = fetch(false, first, url(server, "", "t.csv?secret=2"));
        assertThat(files).extracting(DataFile::name).hasSize(2).doesNotHaveDuplicates();
        assertThat(files).containsAll(fetch(false, first));
        assertThat(files.toString()).doesNotContain("secret");
        assertThat(requests).hasSize(2).last().isEqualTo("/t.csv?secret=2 null");
    }

    @ParameterizedTest
    @CsvSource({"404, t.csv, 404", "cut, t.csv, t.csv", "chunks, t.csv, t.csv", "'', loop.csv, redirects"})
    void keepsNothingOfAFailedDownload(String kind, String file, String reason) throws IOException {
        trouble = kind;
        assertFails(Fault.ENVIRONMENT, reason, false, url(server, "me:secret@", file + "?secret"));
        assertThat(cached()).isEmpty();
    }

    @Test
    void reportsARefusedConnection() {
        String url = url(other, "", "t.csv");
        other.stop(0);
        assertFails(Fault.ENVIRONMENT, "refused", false, url);
    }

    @Test
    void givesUpOnAStall() throws IOException {
        trouble = "stall";
        Download download =
                new Download(HttpAddress.parse(url(server, "", "t.csv")), Duration.ofSeconds(1), Progress.SILENT);
        assertThatThrownBy(() -> download.saveAs(project.resolve("t.csv"), FileFormat.CSV))
                .hasMessageContaining("sent nothing");
        assertThat(cached()).isEmpty();
    }

    @Test
    void refusesWhatIsNoAddressBeforeAnyRequest() {
        String good = url(server, "", "t.csv");
        for (String bad :
                List.of("secret.csv", good.replace("http", "htp"), good + "?a secret", "http://me:secret/t")) {
            assertFails(Fault.MODEL, "Entry 2 in the `url` of source 'things' is malformed", false, good, bad);
        }
        assertFails(Fault.MODEL, "twice", false, good, good);
        assertFails(Fault.MODEL, "`format: csv`", false, url(server, "", "export?secret.csv"));
        assertThat(requests).isEmpty();
    }

    @Test
    void asksABusyServerAgainWhenItSays() throws IOException {
        refusals.addAll(List.of("429 0", "503 1"));
        long start = System.nanoTime();
        new Download(HttpAddress.parse(url(server, "", "t.csv")), Duration.ofSeconds(5), Progress.SILENT)
                .saveAs(project.resolve("t.csv"), FileFormat.CSV);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
        assertThat(project.resolve("t.csv")).hasContent(body);
        assertThat(requests).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "503 0 | 6 | after 5 retries",
                "429 121 | 1 | 121 seconds",
                "429 Fri, 01 Jan 2100 00:00:00 GMT | 1 | Retry-After"
            })
    void givesUpOnABusyServer(String refusal, int tries, String reason) {
        refusals.addAll(Collections.nCopies(9, refusal));
        assertFails(Fault.ENVIRONMENT, reason, false, url(server, "", "t.csv"));
        assertThat(requests).hasSize(tries);
    }

    @Test
    @Timeout(20)
    void aCancelEndsTheWait() {
        Cancellation cancellation = new Cancellation();

        assertThatThrownBy(() -> cancellation.run(() -> {
                    cancellation.cancel();
                    return new Retries().awaitAnother(429, "100", null);
                }))
                .isInstanceOf(CancellationException.class);
    }
}
