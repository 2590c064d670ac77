package dev.loadstar.sources.http;

import dev.loadstar.internal.base.text.Fingerprint;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;

/** An HTTP URL that keeps its secrets, the credentials and the query string, out of names and messages. */
public final class HttpAddress {
    private static final int HIGHEST_PORT = 65_535;
    private static final int QUERY_MARK_LENGTH = 12;

    private final URL url;
    private final Optional<String> credentials;
    private final Optional<String> fragment;

    private HttpAddress(URL url, Optional<String> credentials, Optional<String> fragment) {
        this.url = url;
        this.fragment = fragment;
        this.credentials = credentials;
    }

    /** The exception's message holds no part of the text. */
    public static HttpAddress parse(String text) throws MalformedURLException {
        URI uri;
        try {
            uri = new URI(new URI(text).toASCIIString());
        } catch (URISyntaxException e) {
            throw new MalformedURLException(e.getReason().toLowerCase(Locale.ROOT));
        }
        String authority = uri.getRawAuthority();
        if (authority == null || !String.valueOf(uri.getScheme()).matches("(?i)https?")) {
            throw new MalformedURLException("it does not start with http:// or https:// and a host");
        }
        int at = authority.lastIndexOf('@');
        String host = authority.substring(at + 1);
        if (!host.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?")) {
            throw new MalformedURLException("its host or port is not valid");
        }
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        URL url = new URL(uri.getScheme() + "://" + host + uri.getRawPath() + query);
        if (url.getPort() > HIGHEST_PORT) {
            throw new MalformedURLException("its port is not valid");
        }
        return new HttpAddress(
                url,
                at < 0 ? Optional.empty() : Optional.of(authority.substring(0, at)),
                Optional.ofNullable(uri.getFragment()).filter(part -> !part.isEmpty()));
    }

    public URL url() {
        return url;
    }

    /** What follows {@code #}, which picks members of an archive. */
    Optional<String> fragment() {
        return fragment;
    }

    /** The URL without its secrets. A hash stands for the query, since that may be all that tells two files apart. */
    String name() {
        String query = url.getQuery();
        return url.getProtocol() + "://" + url.getAuthority() + url.getPath()
                + (query == null ? "" : "#" + Fingerprint.of(query).substring(0, QUERY_MARK_LENGTH));
    }

    /** The name of the cached copy. A new password is no reason to download again, but another user is. */
    String cacheName() {
        String user = credentials.map(pair -> pair.split(":", -1)[0]).orElse("");
        String path = url.getPath();
        String file = path.substring(path.lastIndexOf('/') + 1).replaceAll("[^\\w.-]", "_");
        return Fingerprint.of(user + " " + url) + "-" + file.substring(Math.max(0, file.length() - 80));
    }

    /** The Authorization header for a request to {@code target}, which gets one only if it is this same server. */
    public Optional<String> authorization(URL target) {
        boolean upgraded = target.getProtocol().equals("https") && url.getPort() < 0 && target.getPort() < 0;
        boolean sameService = target.getProtocol().equals(url.getProtocol()) && port(target) == port(url);
        if (!target.getHost().equalsIgnoreCase(url.getHost()) || !(sameService || upgraded)) {
            return Optional.empty();
        }
        return credentials
                .map(pair -> URLDecoder.decode(pair.replace("+", "%2B"), StandardCharsets.UTF_8))
                .map(pair -> pair.contains(":") ? pair : pair + ":")
                .map(pair -> "Basic " + base64(pair));
    }

    public static String base64(String credentials) {
        return Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
    }

    private static int port(URL url) {
        return url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    }
}
