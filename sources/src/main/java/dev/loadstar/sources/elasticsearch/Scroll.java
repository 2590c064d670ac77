package dev.loadstar.sources.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.sources.document.DocumentStore;
import dev.loadstar.sources.document.DocumentWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One search, paged to its end. A page may have the status 200 and yet lack hits, so each is checked, and so is their sum. */
final class Scroll implements AutoCloseable {
    private static final int HITS_AT_A_TIME = 1_000;
    private static final String KEEP_ALIVE = "5m";
    private static final Duration FOR_A_PAGE = Duration.ofMinutes(5);
    private static final Duration TO_CLEAR = Duration.ofSeconds(2);

    private final Endpoint server;
    private final DocumentWriter into;
    private final boolean withIndex;
    private String id = "";

    /** Each document gets its {@code _id}, and its {@code _index} if that is asked for. */
    Scroll(Endpoint server, DocumentWriter into, boolean withIndex) {
        this.server = server;
        this.into = into;
        this.withIndex = withIndex;
    }

    /** Reads the documents that meet a query in JSON: only these outermost keys, unless there are none. */
    void run(String indices, String query, List<String> keys) throws IOException, ErrorResponse {
        String search = "{\"size\":" + HITS_AT_A_TIME + ",\"sort\":[\"_doc\"],\"track_total_hits\":true,\"_source\":"
                + (keys.isEmpty() ? "true" : Json.write(keys)) + ",\"query\":" + query + "}";
        JsonTree first = page(
                indices + "/_search?scroll=" + KEEP_ALIVE
                        + "&allow_partial_search_results=false&allow_no_indices=false",
                search);
        // This flag matters only on the first page, where it means that the total is too small. Elasticsearch 7 sets
        // it on every later page that is full.
        if (first.get("terminated_early").text().equals("true")) {
            throw server.failure("the search ended early");
        }
        JsonTree total = first.get("total");
        long expected = total.get("value").number(-1);
        if (!total.get("relation").text().equals("eq")) {
            throw server.failure("its answer does not say how many hits there are");
        }
        for (long before = 0; before < into.count() && into.count() < expected; ) {
            before = into.count();
            try {
                page("/_search/scroll", Json.write(Json.object("scroll", KEEP_ALIVE, "scroll_id", id)));
            } catch (ErrorResponse e) {
                throw server.failure("the scroll was lost after " + Counts.of(before, "hit") + ": " + e.getMessage());
            }
        }
        // A scroll never goes back, so a retry repeats no page. It skips one if the server had moved on before a proxy
        // or a shard said that it was busy, and then hits are missing here.
        if (into.count() != expected) {
            throw server.failure("it gave " + Counts.of(into.count(), "hit") + " where the search has "
                    + Counts.of(expected, "hit"));
        }
    }

    /** Writes a page's hits, and returns the rest of it. */
    private JsonTree page(String path, String body) throws IOException, ErrorResponse {
        JsonTree page = server.send("POST", path, body, FOR_A_PAGE, this::read);
        JsonTree shards = page.get("_shards");
        long all = shards.get("total").number(Long.MAX_VALUE);
        if (shards.get("failed").number(0) > 0 || shards.get("successful").number(0) < all) {
            throw server.failure("not every shard answered"
                    + shards.get("failures")
                            .children()
                            .findFirst()
                            .map(failure -> " (" + ErrorResponse.describe(failure.get("reason")) + ")")
                            .orElse(""));
        }
        if (!page.get("timed_out").text().equals("false")) {
            throw server.failure("the search timed out");
        }

        if (Stream.of("skipped", "partial", "failed")
                .anyMatch(state -> page.get("_clusters").get(state).number(0) > 0)) {
            throw server.failure("not every remote cluster answered");
        }
        return page;
    }

    /** All but the hits, with their total moved up. */
    private JsonTree read(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> page = new HashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_OBJECT && key.equals("hits")) {
                for (String inner = parser.nextFieldName(); inner != null; inner = parser.nextFieldName()) {
                    if (parser.nextToken() == JsonToken.START_ARRAY && inner.equals("hits")) {
                        while (parser.nextToken() == JsonToken.START_OBJECT) {
                            hit(parser);
                        }
                    } else {
                        page.put(inner, JsonTree.read(parser).value());
                    }
                }
            } else if (key.equals("_scroll_id")) {
                id = parser.getText();
            } else {
                page.put(key, JsonTree.read(parser).value());
            }
        }
        return new JsonTree(page);
    }

    private void hit(JsonParser parser) throws IOException {
        boolean hasSource = false;
        into.json().writeStartObject();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_OBJECT && key.equals("_source")) {
                hasSource = true;
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    member(parser);
                }
            } else if (key.equals(DocumentStore.ID) || (withIndex && key.equals("_index"))) {
                into.json().writeFieldName(key);
                into.copy(parser);
            } else {
                parser.skipChildren();
            }
        }
        if (!hasSource) {
            throw Fault.MODEL.failure("the index does not keep its documents' _source, so they cannot be read.");
        }
        into.json().writeEndObject();
        into.endDocument();
    }

    private void member(JsonParser parser) throws IOException {
        into.json().writeFieldName(parser.currentName());
        parser.nextToken();
        into.copy(parser);
    }

    @Override
    public void close() {
        if (id.isEmpty()) {
            return;
        }
        Cancellation.regardless(() -> {
            try {
                server.send(
                        "DELETE",
                        "/_search/scroll",
                        Json.write(Json.object("scroll_id", id)),
                        TO_CLEAR,
                        JsonTree::read);
            } catch (IOException | ErrorResponse | LoadstarException e) {
                // It is gone already, or expires by itself.
            }
        });
    }
}
