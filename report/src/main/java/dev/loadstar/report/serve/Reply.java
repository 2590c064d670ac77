package dev.loadstar.report.serve;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.report.Page;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A whole response. It is made before any of it is sent, so a slow reader never holds the warehouse. */
record Reply(int status, String type, String body, String policy, boolean passing) {
    private static final String NOTHING = "default-src 'none'";
    private static final String SECONDS_TO_RETRY = "3";

    static Reply json(Object value) {
        return new Reply(200, "application/json", Json.write(value), NOTHING, false);
    }

    static Reply json(Problem problem) {
        Object body = Json.object("title", problem.title(), "message", problem.message(), "passing", problem.passing());
        return new Reply(problem.status(), "application/json", Json.write(body), NOTHING, problem.passing());
    }

    static Reply page(Page page) {
        return new Reply(200, "text/html", page.html(), page.policy(), false);
    }

    static Reply page(Problem problem) {
        Page page = Page.notice(problem.title(), problem.message(), problem.passing());
        return new Reply(problem.status(), "text/html", page.html(), page.policy(), problem.passing());
    }

    void send(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type + "; charset=utf-8");
        headers.set("Cache-Control", "no-store");
        headers.set("Content-Security-Policy", policy + "; frame-ancestors 'none'");
        headers.set("Cross-Origin-Opener-Policy", "same-origin");
        headers.set("Cross-Origin-Resource-Policy", "same-origin");
        headers.set("Referrer-Policy", "no-referrer");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Allow", "GET");
        if (passing) {
            headers.set("Retry-After", SECONDS_TO_RETRY);
        }
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
