package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.text.ServerUri;
import dev.loadstar.spi.source.Origin;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a source is, without credentials. A place may have several names, and one in common makes two the same. So a file
 * is named both from the project, which may move with it, and from the root.
 */
record SourceLocation(List<String> names) {
    /** Files that are mirrored, copied or merged by key may come from any folder. */
    static final SourceLocation ANY_FOLDER = new SourceLocation(List.of("local files"));

    private static final Pattern OPTIONS = Pattern.compile("[?;](?=[\\w.-]+[=&])");

    /** The ports that the built-in drivers assume, which hosts write out and people do not. */
    private static final Pattern USUAL_PORT = Pattern.compile(":(?:5432|3306)(?=[,/])");

    private static final Pattern LOGIN =
            Pattern.compile("(?i)[;,(]?\\w*(?:user|pass|pwd|secret|token|key)\\w*=[^;,)]*\\)?");
    private static final Pattern DATABASE_OPTION = Pattern.compile(
            "(?i)[?&;]((?:database(?:name)?|db(?:name)?|catalog|(?:current)?schema|servername)=[^&;]*)");

    static SourceLocation folder(Path project, String folder) {
        return new SourceLocation(paths(project, folder.isEmpty() ? "." : folder)
                .map(path -> "the folder " + path)
                .toList());
    }

    static SourceLocation table(String name) {
        return new SourceLocation(List.of("the table " + plain(name)));
    }

    /** For an origin that is not local files or a table. A query over staging has no place. */
    static SourceLocation of(Origin origin, Path project) {
        Stream<String> names = Stream.empty();
        if (origin instanceof Origin.Remote remote) {
            names = remote.urls().stream().map(url -> "the host " + host(url));
        } else if (origin instanceof Origin.Database database) {
            String table = database.isQuery() ? "" : "the table " + plain(database.relation()) + " of ";
            names = databases(asJdbc(database.url()), project).map(name -> table + name);
        } else if (origin instanceof Origin.Mongo mongo) {
            names = Stream.of(host(mongo.url()).split(",", -1))
                    .map(host -> mongo.database() + "." + mongo.collection() + " at " + host);
        } else if (origin instanceof Origin.Elasticsearch search) {
            names = Stream.of(search.index() + " at " + host(search.url()));
        }
        return new SourceLocation(names.distinct().toList());
    }

    boolean differsFrom(List<String> other) {
        return !names.isEmpty() && !other.isEmpty() && Collections.disjoint(names, other);
    }

    private static String plain(String table) {
        return table.replaceAll("[\"`\\[\\]]", "").toLowerCase(Locale.ROOT);
    }

    private static Stream<String> paths(Path project, String name) {
        Path real = FileNames.canonical(project, name).toPath();
        Path home = FileNames.canonical(project, ".").toPath();
        String relative =
                real.getRoot().equals(home.getRoot()) ? home.relativize(real).toString() : real.toString();
        return Stream.of(relative.isEmpty() ? "." : relative, real.toString()).distinct();
    }

    private static String asJdbc(String url) {
        return ServerUri.parse(url)
                .map(uri -> "jdbc:server://" + uri.hosts() + "/" + uri.database() + "?options=&"
                        + uri.query().replaceFirst("(^|&)schema=", "$1currentSchema="))
                .orElse(url);
    }

    private static Stream<String> databases(String url, Path project) {
        String address = OPTIONS.split(url, 2)[0];
        String local = address.replaceFirst("^jdbc:\\w+:?", "");
        String file = local.startsWith("file:")
                ? URLDecoder.decode(
                        local.replaceFirst("^file:(?://(?:localhost)?(?=/))?", "")
                                .replace("+", "%2B"),
                        StandardCharsets.UTF_8)
                : local;
        if (FileNames.canonical(project, file).isFile()) {
            return paths(project, file);
        }
        String server =
                LOGIN.matcher(local.substring(local.lastIndexOf('@') + 1)).replaceAll("");
        List<String> options = DATABASE_OPTION
                .matcher(url)
                .results()
                .map(found -> " " + found.group(1))
                .sorted()
                .toList();
        String name = USUAL_PORT.matcher(server.replaceFirst("^/+", "")).replaceAll("");
        return Stream.of(Secrets.mask(name + String.join("", options)));
    }

    /** With its port. */
    private static String host(String url) {
        String authority = url.replaceFirst("^[^/]*//", "").split("[/?#]", 2)[0];
        return authority.substring(authority.lastIndexOf('@') + 1).toLowerCase(Locale.ROOT);
    }
}
