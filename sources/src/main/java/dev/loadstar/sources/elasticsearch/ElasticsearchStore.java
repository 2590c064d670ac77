package dev.loadstar.sources.elasticsearch;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.document.Cutoff;
import dev.loadstar.sources.document.DocumentStore;
import dev.loadstar.sources.document.DocumentWriter;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Indices of Elasticsearch or OpenSearch, read by one scroll. */
public record ElasticsearchStore(SourceSpec spec, Origin.Elasticsearch origin, ZoneId timezone)
        implements DocumentStore {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @Override
    public String name() {
        return origin.index();
    }

    @Override
    public boolean nestsDottedKeys() {
        return true;
    }

    @Override
    public void fetch(Optional<Cutoff> cutoff, List<String> keys, DocumentWriter into) throws IOException {
        Endpoint server = new Endpoint(spec.name(), origin);
        String indices =
                "/" + URLEncoder.encode(origin.index(), StandardCharsets.UTF_8).replace("+", "%20");
        String query = origin.query().equals("{}") ? "{\"match_all\":{}}" : origin.query();
        List<Object> older = cutoff.isPresent() ? older(server, indices, cutoff.get()) : List.of();
        if (!older.isEmpty()) {
            query = "{\"bool\":{\"filter\":" + query + ",\"must_not\":" + Json.write(older) + "}}";
        }
        try (Scroll scroll = new Scroll(server, into, spec.declared().contains("_index"))) {
            scroll.run(indices, query, keys);
        } catch (ErrorResponse e) {
            if (e.isMissingIndex()) {
                throw missing(server);
            }
            throw e.isBadQuery()
                    ? Fault.MODEL.failure("the server refuses its `query`: " + e.getMessage())
                    : server.failure(String.valueOf(e.getMessage()));
        }
    }

    private List<Object> older(Endpoint server, String indices, Cutoff cutoff) throws IOException {
        try {
            return server.send(
                    "GET", indices + "/_mapping", "", TIMEOUT, new OlderDocuments(cutoff, timezone)::queries);
        } catch (ErrorResponse e) {
            // An account may search and yet not see mappings. Any other cause will stop the search too.
            return List.of();
        }
    }

    private LoadstarException missing(Endpoint server) throws IOException {
        String advice;
        try {
            JsonTree known = server.send("GET", "/_alias", "", TIMEOUT, JsonTree::read);
            List<String> names = Stream.concat(
                            known.keys(),
                            known.children()
                                    .flatMap(index -> index.get("aliases").keys()))
                    .filter(name -> !name.startsWith("."))
                    .distinct()
                    .sorted()
                    .toList();
            advice = Names.suggest(origin.index(), names);
        } catch (ErrorResponse e) {
            advice = "Check its `index`.";
        }
        return Fault.MODEL.failure(origin.shown() + " has no index " + Values.show(origin.index()) + ". " + advice);
    }
}
