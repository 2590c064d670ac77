package dev.loadstar.sources;

import dev.loadstar.sources.document.DocumentSource;
import dev.loadstar.sources.elasticsearch.ElasticsearchStore;
import dev.loadstar.sources.mongodb.MongoStore;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import java.util.Optional;

/** Opens the sources that have {@code mongodb} or {@code elasticsearch}. */
public final class DocumentSourceProvider implements SourceProvider {
    @Override
    public Optional<Source> open(SourceSpec spec, SourceContext context) {
        if (spec.origin() instanceof Origin.Mongo mongo) {
            return Optional.of(new DocumentSource(spec, context, new MongoStore(spec, mongo, context.timezone())));
        }
        if (spec.origin() instanceof Origin.Elasticsearch search) {
            return Optional.of(
                    new DocumentSource(spec, context, new ElasticsearchStore(spec, search, context.timezone())));
        }
        return Optional.empty();
    }
}
