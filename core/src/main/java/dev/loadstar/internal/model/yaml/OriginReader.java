package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.ServerUri;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.Origin;
import java.util.List;
import java.util.Optional;

/** Reads where a source's rows are. */
final class OriginReader {
    static final List<String> KEYS = List.of("path", "url", "jdbc", "mongodb", "elasticsearch", "sql", "table");

    private OriginReader() {}

    static Optional<Origin> read(Options source) {
        List<String> given = Lists.filter(KEYS, key -> source.get(key).isPresent());
        String kind = given.isEmpty() ? "path" : given.get(0);
        source.refuse("`" + kind + "`", Lists.filter(given, key -> !key.equals(kind)));
        return source.require(
                        kind,
                        "a file or a glob (or give a `url`, `jdbc` for a database, `mongodb`, `elasticsearch`, `sql`, or a `table` of the warehouse)")
                .flatMap(item -> switch (kind) {
                    case "url" -> urls(item);
                    case "jdbc" -> database(item);
                    case "mongodb" -> DocumentsReader.mongo(item);
                    case "elasticsearch" -> DocumentsReader.elasticsearch(item);
                    case "sql" -> Optional.of(new Origin.Query());
                    case "table" -> Optional.of(new Origin.InWarehouse());
                    default -> path(item);
                });
    }

    private static Optional<Origin> path(Item item) {
        return item.parsed(
                text -> text.isBlank() || text.contains("://") || text.indexOf(0) >= 0
                        ? Optional.empty()
                        : Optional.of(new Origin.Local(text)),
                "a file or a glob (an address goes under `url`)");
    }

    private static Optional<Origin> urls(Item item) {
        List<String> urls = Lists.map(item.words(), Word::text);
        if (item.items().isEmpty()) {
            item.mistake("`url` needs at least one address.");
        }
        if (urls.isEmpty()) {
            return Optional.empty();
        }
        // A variable can then swap a download for a local copy.
        boolean local = urls.size() == 1 && !urls.get(0).contains("://");
        return Optional.of(local ? new Origin.Local(urls.get(0)) : new Origin.Remote(urls));
    }

    private static Optional<Origin> database(Item item) {
        Options jdbc = item.options("url", "table", "query", "user", "password");
        Optional<String> url = jdbc.require("url", "the database's URL").flatMap(Item::text);
        if (url.isPresent()
                && !url.get().startsWith("jdbc:")
                && ServerUri.parse(url.get()).isEmpty()) {
            // In a URL of unknown form there is no telling which part is secret, so none is shown.
            jdbc.mistake(
                    "url",
                    "a JDBC URL has the form jdbc:ENGINE://HOST/DATABASE, or jdbc:ENGINE:FILE. A URL from a host may be given as it is. "
                            + ServerUri.ADVICE);
            return Optional.empty();
        }
        boolean isQuery = jdbc.get("query").isPresent();
        if (isQuery) {
            jdbc.refuse("`query`", "table");
        }
        Optional<String> relation = isQuery
                ? jdbc.expression("query").map(Word::text)
                : jdbc.require("table", "the table to read (or give a `query`)").flatMap(Item::text);
        Optional<String> user = jdbc.text("user");
        Optional<String> password = jdbc.text("password");
        if (user.isPresent() != jdbc.get("user").isPresent()
                || password.isPresent() != jdbc.get("password").isPresent()) {
            return Optional.empty();
        }
        return url.flatMap(
                address -> relation.map(text -> new Origin.Database(address, text, isQuery, user, password)));
    }
}
