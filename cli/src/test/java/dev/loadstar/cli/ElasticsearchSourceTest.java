package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.loadstar.testkit.server.ProvidedServer;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ElasticsearchSourceTest extends SearchContract {
    @Override
    String url() {
        return ProvidedServer.ELASTICSEARCH.url();
    }

    @Test
    void logsInAndShowsNoSecret() throws Exception {
        put("1 {'n': 1}");
        String bare = url().replaceFirst("//.*@", "//");
        String[] login = URI.create(url()).getUserInfo().split(":", 2);

        buildFrom(bare, origin(name, ", user: " + login[0] + ", password: '" + login[1] + "'"))
                .succeeded();
        List<Outcome> refused = List.of(
                buildFrom(bare, origin(name, ", api_key: 'me:s3cret'")).failed(3, "refused the login"),
                buildFrom(bare.replace("//", "//me:s3cret@"), origin(name, "")).failed(3, "refused the login"));

        assertThat(refused).noneMatch(outcome -> outcome.err().contains("s3cret"));
        assertThat(Files.readString(folder.resolve("warehouse.sqlite"), StandardCharsets.ISO_8859_1))
                .doesNotContain("s3cret", login[1]);
    }

    /** This distribution lacks a module that it needs to store API keys, so a proxy takes the key. */
    @Test
    void sendsAnApiKeyThatNeedNotSeeTheMapping() throws Exception {
        List<String> headers = new CopyOnWriteArrayList<>();
        HttpServer proxy = serve(exchange -> {
            headers.add(exchange.getRequestHeaders().getFirst("Authorization"));
            String path = exchange.getRequestURI().toString();
            HttpResponse<String> answer = request(
                    exchange.getRequestMethod(),
                    path,
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            reply(exchange, path.endsWith("/_mapping") ? 403 : answer.statusCode(), answer.body());
        });
        String url = "http://127.0.0.1:" + proxy.getAddress().getPort();
        try {
            put("1 {'changed_at': 1}");
            buildFrom(url, origin(name, ", api_key: 'id:key'"), "key: _id", WATERMARK)
                    .succeeded();
            put("2 {'changed_at': 2}");
            buildFrom(url, origin(name, ", api_key: aWQ6a2V5"), "key: _id", WATERMARK)
                    .succeeded();
        } finally {
            proxy.stop(0);
        }

        assertThat(headers).containsOnly("ApiKey aWQ6a2V5");
        assertThat(current("id")).containsExactly("1", "2");
    }
}
