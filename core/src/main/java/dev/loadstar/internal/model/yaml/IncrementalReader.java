package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.Incremental;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a source's {@code incremental}, and the keys that go with it. */
final class IncrementalReader {
    static final List<String> KEYS = List.of("incremental", "repeats", "deletes");

    private enum Named {
        FILES,
        DELIVERIES,
        SNAPSHOTS
    }

    private enum Deletes {
        KEEP,
        FOLLOW
    }

    private IncrementalReader() {}

    static Incremental read(Options source) {
        Optional<Item> written = source.get("incremental");
        Incremental incremental = written.map(item -> item.isMapping() ? watermark(item, source) : named(item, source))
                .orElse(Incremental.NONE);
        if (written.isEmpty() || incremental.kind() != Incremental.Kind.NONE) {
            only(source, "repeats", incremental.kind() == Incremental.Kind.FILES, "files");
            only(source, "deletes", incremental.kind() == Incremental.Kind.WATERMARK, "{watermark: COLUMN}");
        }
        return incremental;
    }

    private static void only(Options source, String key, boolean fits, String form) {
        source.get(key)
                .filter(item -> !fits)
                .ifPresent(item -> item.mistakes()
                        .add(item.key(), "`" + key + "` is for a source with `incremental: " + form + "`."));
    }

    private static Incremental named(Item item, Options source) {
        if (item.node() instanceof YamlNode.Scalar scalar && scalar.text().equals("watermark")) {
            item.mistake("a watermark needs its column, as in `incremental: {watermark: updated_at}`.");
            return Incremental.NONE;
        }
        Optional<Named> named = item.choice(Named.class);
        boolean deliveries = named.equals(Optional.of(Named.DELIVERIES));
        if (deliveries || named.equals(Optional.of(Named.FILES))) {
            boolean server =
                    Stream.of("jdbc", "table", "mongodb", "elasticsearch").anyMatch(source::has);
            if (server || source.has("sql")) {
                item.mistake(
                        "`incremental: " + (deliveries ? "deliveries" : "files") + "` needs a `path` or a `url`. Use "
                                + (server ? "{watermark: COLUMN} or " : "") + "`snapshots` here.");
            }
            return new Incremental(
                    deliveries ? Incremental.Kind.DELIVERIES : Incremental.Kind.FILES,
                    source.flag("repeats"),
                    Optional.empty());
        }
        return named.isEmpty()
                ? Incremental.NONE
                : new Incremental(Incremental.Kind.SNAPSHOTS, false, Optional.empty());
    }

    private static Incremental watermark(Item item, Options source) {
        Options options = item.options("watermark", "lookback", "deletes");
        if (source.has("sql")) {
            item.mistake("a watermark does not go with `sql`. Put it on the source that the query reads.");
        }
        source.require("key", "the columns by which a watermark tells a changed row from a new one");
        if (options.has("deletes")) {
            source.refuse("the `deletes` inside `incremental`", "deletes");
        }
        boolean follows = (options.get("deletes").isPresent() ? options : source).is("deletes", Deletes.FOLLOW);
        Optional<Word> lookback = options.word("lookback");
        return new Incremental(
                Incremental.Kind.WATERMARK,
                false,
                options.require("watermark", "the column that grows whenever a row changes")
                        .flatMap(Item::word)
                        .map(column -> new Incremental.Mark(column, lookback, follows)));
    }
}
