package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.ServerUri;
import dev.loadstar.spi.source.Origin;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be told from a JDBC URL without its driver. */
final class Urls {
    private static final Pattern SECRET = Pattern.compile(
            "(?i)(?:password|pwd|secret|token)\\w*=(?:\\{([^}]*)}|([^&;]*))|(?://[^/:@]*:|:\\w+/)([^/].*)@");

    private Urls() {}

    /** The URL up to its options, or only its engine if it may have credentials before them. */
    static String shown(String url) {
        if (!url.startsWith("jdbc:")) {
            return ServerUri.parse(url).map(ServerUri::toString).orElse("the database");
        }
        String address = url.split("[?;(]", 2)[0];
        return hasCredentials(url) || address.contains("=") ? engine(url) : address;
    }

    static String engine(String url) {
        return "jdbc:" + url.substring("jdbc:".length()).split("\\W", 2)[0];
    }

    static boolean holdsSecret(String url) {
        return hasCredentials(url)
                || SECRET.matcher(url).find()
                || url.matches("(?is).*(?:key|pass|credential)\\w*=.*");
    }

    private static boolean hasCredentials(String url) {
        return url.split("[?;]\\w+=", 2)[0].contains("@");
    }

    /** For the drivers that would take {@code user:password@} for a host and a port, and quote it. */
    static void refuseCredentials(String url) {
        if (url.startsWith("jdbc:") && hasCredentials(url)) {
            throw Fault.MODEL.failure(
                    "its driver takes no credentials before the host. Give `user` and `password` under `jdbc`.");
        }
    }

    static String withoutSecrets(String message, Origin.Database origin) {
        List<String> secrets = new ArrayList<>(origin.password().stream().toList());
        Matcher found = SECRET.matcher(origin.url());
        while (found.find()) {
            Stream.of(found.group(1), found.group(2), found.group(3))
                    .filter(Objects::nonNull)
                    .forEach(secret -> secrets.addAll(List.of(secret, decoded(secret))));
        }
        secrets.removeIf(String::isEmpty);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String safe = message.replace(origin.url(), shown(origin.url()));
        for (String secret : secrets) {
            safe = safe.replace(secret, "***");
        }
        return safe;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }

    /** The existing file that an embedded database's URL names, given without its prefix and options. */
    static Path file(Path project, String name) {
        if (name.isEmpty() || name.startsWith(":") || name.indexOf(0) >= 0) {
            throw Fault.MODEL.failure("its `url` names no file. Give one as in jdbc:sqlite:data/app.db.");
        }
        Path file = project.resolve(name).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw Fault.ENVIRONMENT.failure("there is no database file " + file
                    + ". Check its `url`, whose path is relative to the project folder.");
        }
        return file;
    }
}
