package dev.loadstar.sources.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.sources.document.Cutoff;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds the queries that exclude documents before a cutoff. A search compares indexed values, while staging reads
 * {@code _source}, so an index gets a query only if its mapping shows that the two agree.
 */
record OlderDocuments(Cutoff cutoff, ZoneId timezone) {
    private static final String DEFAULT_FORMAT = "strict_date_optional_time||epoch_millis";

    /** Formats that read a text as ISO 8601 does, or read only what is no timestamp to staging. */
    private static final Pattern AGREEING_FORMAT = Pattern.compile("epoch_(millis|second)"
            + "|(strict_)?date(_optional_time(_nanos)?|_time(_no_millis)?|_hour_minute(_second(_millis|_fraction)?)?)?"
            + "|(yyyy|uuuu)-MM-dd(( |'T')HH:mm(:ss(\\.S+)?)?(X+|Z+)?)?");

    /** The default format takes a smaller number for a year. */
    private static final long SURELY_MILLISECONDS = 10_000_000_000L;

    /** A range's bound, as a value and how it is written. */
    private record Bound(long value, Optional<String> format) {
        Object range(String field, String side) {
            Map<String, Object> range = new LinkedHashMap<>(Map.of(side, value));
            format.ifPresent(name -> range.put("format", name));
            return Map.of("range", Map.of(field, range));
        }
    }

    /** Reads the answer to {@code _mapping}, an index at a time. */
    List<Object> queries(JsonParser mappings) throws IOException {
        Map<Bound, List<String>> indices = new LinkedHashMap<>();
        for (String index = mappings.nextFieldName(); index != null; index = mappings.nextFieldName()) {
            mappings.nextToken();
            Optional<Bound> bound =
                    field(JsonTree.read(mappings).get("mappings")).flatMap(this::bound);
            if (bound.isPresent()) {
                indices.computeIfAbsent(bound.get(), any -> new ArrayList<>()).add(index);
            }
        }
        List<Object> queries = new ArrayList<>();
        // A field may have several values, of which all must be older.
        indices.forEach((bound, names) -> queries.add(Map.of(
                "bool",
                Json.object(
                        "filter", List.of(Map.of("terms", Map.of("_index", names)), bound.range(cutoff.dotted(), "lt")),
                        "must_not", bound.range(cutoff.dotted(), "gte")))));
        return queries;
    }

    /** The mark's mapping, if a search on it sees just the values that the documents have there. */
    private Optional<JsonTree> field(JsonTree mapping) {
        JsonTree field = mapping;
        for (String key : cutoff.path()) {
            field = field.get("properties").get(key);
        }
        boolean altered = field.get("null_value").exists()
                || field.get("script").exists()
                || field.get("index").text().equals("false")
                || mapping.get("_source").get("excludes").exists()
                || mapping.get("_source").get("includes").exists()
                || mapping.get("runtime").get(cutoff.dotted()).exists()
                || mapping.get("derived").get(cutoff.dotted()).exists()
                || isCopiedTo(mapping);
        return altered ? Optional.empty() : Optional.of(field);
    }

    private boolean isCopiedTo(JsonTree mapping) {
        JsonTree targets = mapping.get("copy_to");
        return Stream.concat(Stream.of(targets), targets.children())
                        .anyMatch(target -> target.text().equals(cutoff.dotted()))
                || mapping.children().anyMatch(this::isCopiedTo);
    }

    private Optional<Bound> bound(JsonTree field) {
        String type = field.get("type").text();
        String format = field.get("format").exists() ? field.get("format").text() : DEFAULT_FORMAT;
        if (cutoff.since().value() instanceof Long number) {
            if (type.equals("long") || (type.equals("integer") && number == number.intValue())) {
                return Optional.of(new Bound(number, Optional.empty()));
            }
            String epoch = format.equals(DEFAULT_FORMAT) && number >= SURELY_MILLISECONDS ? "epoch_millis" : format;
            return type.equals("date") && number >= 0 && epoch.matches("epoch_(millis|second)")
                    ? Optional.of(new Bound(number, Optional.of(epoch)))
                    : Optional.empty();
        }
        // The server takes a time without an offset for UTC, and staging takes it for local time.
        long millis = cutoff.since()
                .earliestLocalOrUtc(timezone)
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
        boolean agrees = type.matches("date(_nanos)?")
                && Stream.of(format.split("\\|\\|")).allMatch(AGREEING_FORMAT.asMatchPredicate());
        return agrees && millis >= 0 ? Optional.of(new Bound(millis, Optional.of("epoch_millis"))) : Optional.empty();
    }
}
