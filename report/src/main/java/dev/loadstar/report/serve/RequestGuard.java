package dev.loadstar.report.serve;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns away, before the warehouse is opened, every request that the pages themselves would not make. */
final class RequestGuard {
    private static final int LONGEST_ADDRESS = 16_384;

    /** The name is checked against DNS rebinding. Any port is allowed, since a tunnel may change it. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost)(:[0-9]{1,5})?");

    private RequestGuard() {}

    static Optional<Reply> refusal(HttpExchange request) {
        Headers headers = request.getRequestHeaders();
        List<String> hosts = headers.getOrDefault("Host", List.of());
        if (hosts.size() != 1 || !LOOPBACK.matcher(hosts.get(0)).matches()) {
            return refuse(403, "This server answers only as 127.0.0.1 or localhost.");
        }
        if (isFromAnotherSite(headers, hosts.get(0)) && !followsALink(request)) {
            return refuse(403, "This server answers only its own pages.");
        }
        if (!request.getRequestMethod().equals("GET")) {
            return refuse(405, "This server only reads, and takes only GET.");
        }
        if (request.getRequestURI().toString().length() > LONGEST_ADDRESS) {
            return refuse(414, "The address is longer than " + LONGEST_ADDRESS + " characters. Pick fewer values.");
        }
        if (headers.containsKey("Transfer-Encoding") || !isAbsentOr(headers, "Content-Length", "0")) {
            return refuse(413, "A request to this server has no body.");
        }
        return Optional.empty();
    }

    private static boolean isFromAnotherSite(Headers headers, String host) {
        return !isAbsentOr(headers, "Origin", "http://" + host)
                || !isAbsentOr(headers, "Sec-Fetch-Site", "same-origin", "none");
    }

    /** A shared address is clicked on some other site, which cannot read the page that opens. */
    private static boolean followsALink(HttpExchange request) {
        return "/".equals(request.getRequestURI().getPath())
                && "document".equals(request.getRequestHeaders().getFirst("Sec-Fetch-Dest"));
    }

    private static boolean isAbsentOr(Headers headers, String name, String... allowed) {
        return List.of(allowed).containsAll(headers.getOrDefault(name, List.of()));
    }

    private static Optional<Reply> refuse(int status, String message) {
        return Optional.of(Reply.json(new Problem(status, "The request was refused", message, false)));
    }
}
