package dev.loadstar.sources.elasticsearch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.sources.file.TempFile;
import dev.loadstar.sources.http.HttpAddress;
import dev.loadstar.sources.http.Retries;
import dev.loadstar.spi.source.Origin;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Requests to one server. An answer goes to disk whole before it is read, and no redirect is followed. */
final class Endpoint {
    private static final Duration TO_CONNECT = Duration.ofSeconds(10);

    private static final JsonFactory PARSERS = new JsonFactory();

    /** Reads an answer, from its first token. */
    interface Reader<T> {
        T read(JsonParser answer) throws IOException;
    }

    private final String source;
    private final Origin.Elasticsearch origin;
    private final String base;
    private final Optional<String> authorization;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(TO_CONNECT)
            .build();

    Endpoint(String source, Origin.Elasticsearch origin) {
        this.source = source;
        this.origin = origin;
        HttpAddress address;
        try {
            address = HttpAddress.parse(origin.url());
        } catch (MalformedURLException e) {
            throw Fault.MODEL.failure("its `url` is not a server's address: " + e.getMessage() + ".");
        }
        URL url = address.url();
        base = url.toString().replaceFirst("/+$", "");
        if (url.getQuery() != null || URI.create(base).getHost() == null) {
            throw Fault.MODEL.failure("its `url` takes no query string, and no underscore in its host's name.");
        }
        authorization = origin.apiKey()
                .map(key -> "ApiKey " + (key.contains(":") ? HttpAddress.base64(key) : key))
                .or(() -> origin.login()
                        .map(login -> "Basic " + HttpAddress.base64(login.user() + ":" + login.password())))
                .or(() -> address.authorization(url));
    }

    /**
     * Sends JSON, or nothing if the body is empty, and reads an answer that is an object. A busy server is asked again,
     * unless this is a DELETE: that only cleans up, and cannot be cancelled.
     *
     * @throws ErrorResponse if its status is not 200
     */
    <T> T send(String method, String path, String body, Duration timeout, Reader<T> reader)
            throws IOException, ErrorResponse {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json")
                .header("User-Agent", "loadstar");
        authorization.ifPresent(header -> request.header("Authorization", header));
        Retries retries = new Retries();
        while (true) {
            try (TempFile answer = new TempFile("fetched documents")) {
                HttpResponse<Void> response = exchange(request.build(), answer.output(), timeout);
                if (response.statusCode() == 200) {
                    return read(answer, reader);
                }
                String retryAfter = response.headers().firstValue("Retry-After").orElse(null);
                String date = response.headers().firstValue("Date").orElse(null);
                if (method.equals("DELETE") || !retries.awaitAnother(response.statusCode(), retryAfter, date)) {
                    throw ErrorResponse.of(response.statusCode(), answer.input(), retries.outcome());
                }
            }
        }
    }

    private <T> T read(TempFile answer, Reader<T> reader) throws IOException {
        try (JsonParser parser = PARSERS.createParser(answer.input())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw failure("its answer is not a JSON object");
            }
            return reader.read(parser);
        } catch (JsonProcessingException e) {
            // The parser's message quotes the text, which may be that of an excluded column.
            throw failure("its answer is cut short, is not JSON, or has a value past the limits of JSON files");
        }
    }

    /** The client's own timeout ends with the headers, and would not notice a body that stalls. */
    private HttpResponse<Void> exchange(HttpRequest request, OutputStream answer, Duration timeout) {
        CompletableFuture<HttpResponse<Void>> response = client.sendAsync(
                request,
                HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> write(answer, bytes))));
        try {
            Retries.await(response, timeout);
            if (!response.isDone()) {
                throw failure("it did not answer within " + Counts.of(timeout.toSeconds(), "second"));
            }
            return response.join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            throw failure(
                    cause instanceof ConnectException
                            ? "no connection could be made"
                            : "the connection failed (" + cause + ")");

        } finally {
            response.cancel(true);
        }
    }

    private static void write(OutputStream answer, byte[] bytes) {
        try {
            answer.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    LoadstarException failure(String reason) {
        return Fault.ENVIRONMENT.failure("Source '" + source + "': cannot read " + origin.index() + " from "
                + origin.shown() + ": " + reason + ". Nothing of this read is staged.");
    }
}
