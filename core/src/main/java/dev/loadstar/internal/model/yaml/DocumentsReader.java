package dev.loadstar.internal.model.yaml;

import dev.loadstar.spi.source.Origin;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a source's {@code mongodb} or {@code elasticsearch}. */
final class DocumentsReader {
    static final List<String> KEYS = List.of("mongodb", "elasticsearch");

    private DocumentsReader() {}

    static Optional<Origin> mongo(Item item) {
        Options options = item.options("url", "database", "collection", "filter", "user", "password");
        Optional<String> url = url(options, "mongodb(\\+srv)?", "mongodb://HOST:27017 or mongodb+srv://HOST");
        Optional<String> database = name(options, "database", "the database that has the collection");
        Optional<String> collection = name(options, "collection", "the collection or view to read");
        Optional<String> filter = condition(options, "filter");
        Optional<Origin.Login> login = login(options);
        if (Stream.of(url, database, collection, filter).anyMatch(Optional::isEmpty) || isBroken(options, login)) {
            return Optional.empty();
        }
        return Optional.of(new Origin.Mongo(url.get(), database.get(), collection.get(), filter.get(), login));
    }

    static Optional<Origin> elasticsearch(Item item) {
        Options options = item.options("url", "index", "query", "user", "password", "api_key");
        Optional<String> url = url(options, "https?", "https://HOST:9200");
        Optional<String> index = name(options, "index", "the index, alias or pattern to read");
        Optional<String> query = condition(options, "query");
        Optional<Origin.Login> login = login(options);
        Optional<String> key = options.get("api_key")
                .flatMap(given -> given.parsedOr(
                        text -> Item.matching("[!-~]+").apply(text.strip()),
                        "`api_key` must be the encoded key, or ID:KEY, with no space in it."));
        if (options.get("api_key").isPresent()) {
            options.refuse("`api_key`", "user", "password");
        }
        if (Stream.of(url, index, query).anyMatch(Optional::isEmpty)
                || isBroken(options, login)
                || key.isPresent() != options.get("api_key").isPresent()) {
            return Optional.empty();
        }
        return Optional.of(new Origin.Elasticsearch(url.get(), index.get(), query.get(), login, key));
    }

    /** An @ after the host means a password with a slash in it, which would pass for a host and a path. */
    private static Optional<String> url(Options options, String schemes, String form) {
        return options.require("url", "the server's address, such as " + form)
                .flatMap(item -> item.parsedOr(
                        text -> Optional.of(text.strip())
                                .filter(url ->
                                        url.matches(schemes + "://\\S+") && !url.matches("[^/]*//[^@/?#]*+.+@.*")),
                        "`url` must have the form " + form
                                + ". Percent-encode reserved characters in a password, or give it as `password`."));
    }

    private static Optional<String> name(Options options, String key, String purpose) {
        return options.require(key, purpose)
                .flatMap(item ->
                        item.parsed(text -> Optional.of(text).filter(name -> !name.matches("[\\s.]*")), purpose));
    }

    private static Optional<String> condition(Options options, String key) {
        return options.get(key).map(ConditionReader::read).orElse(Optional.of("{}"));
    }

    private static Optional<Origin.Login> login(Options options) {
        if (!asksLogin(options)) {
            return Optional.empty();
        }
        Optional<String> user =
                options.require("user", "whose `password` it is").flatMap(Item::text);
        Optional<String> password = options.require("password", "that of the `user`, best as ${env:NAME}")
                .flatMap(Item::text);
        return user.flatMap(name -> password.map(secret -> new Origin.Login(name, secret)));
    }

    private static boolean asksLogin(Options options) {
        return options.get("user").isPresent() || options.get("password").isPresent();
    }

    private static boolean isBroken(Options options, Optional<Origin.Login> login) {
        return asksLogin(options) && login.isEmpty();
    }
}
