package dev.loadstar.sources.jdbc;

import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import java.util.List;
import java.util.Optional;

/** Opens the sources that have {@code jdbc}. */
public final class JdbcSourceProvider implements SourceProvider {
    @Override
    public Optional<Source> open(SourceSpec spec, SourceContext context) {
        return spec.origin() instanceof Origin.Database database
                ? Optional.of(new JdbcSource(spec, database, context))
                : Optional.empty();
    }

    @Override
    public List<ListedTable> list(String from, SourceContext context) {
        return DatabaseListing.of(from, context.project());
    }
}
