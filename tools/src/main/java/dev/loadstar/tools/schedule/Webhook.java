package dev.loadstar.tools.schedule;

import dev.loadstar.failure.Cancellation;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One POST of JSON. The address is a secret, so no failure quotes it, nor a message that might. */
record Webhook(URI address, Duration timeout) {
    /** One for all, since a client's threads cannot be stopped before Java 21. */
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();

    void post(String json) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        CompletableFuture<HttpResponse<Void>> exchange =
                CLIENT.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        // A request's own timeout ends with the headers, and would let a body go on for ever.
        CompletableFuture<Integer> status =
                exchange.thenApply(HttpResponse::statusCode).orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        try {
            Cancellation.abandonable(status::join);
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IOException(
                    cause instanceof TimeoutException
                            ? "it did not answer within " + timeout.toSeconds() + " s"
                            : "it could not be reached (" + cause.getClass().getSimpleName() + ")");
        } finally {
            exchange.cancel(true);
        }
        int code = status.join();
        if (code / 100 != 2) {
            throw new IOException(
                    "it answered HTTP " + code + (code / 100 == 3 ? ", and redirects are not followed" : ""));
        }
    }
}
