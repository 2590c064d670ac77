package dev.loadstar.sources;

import dev.loadstar.sources.location.LocalFiles;
import dev.loadstar.sources.location.Neighbourhood;
import dev.loadstar.sources.location.RemoteFiles;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import java.util.List;
import java.util.Optional;

/** Opens the sources that have a {@code path} or a {@code url}. */
public final class FileSourceProvider implements SourceProvider {
    @Override
    public Optional<Source> open(SourceSpec spec, SourceContext context) {
        if (spec.origin() instanceof Origin.Local local) {
            return Optional.of(new FileSource(spec, context, new LocalFiles(spec, local.pattern(), context.project())));
        }
        if (spec.origin() instanceof Origin.Remote remote) {
            return Optional.of(new FileSource(spec, context, new RemoteFiles(spec, remote.urls(), context)));
        }
        return Optional.empty();
    }

    @Override
    public List<ListedTable> list(String from, SourceContext context) {
        return from.startsWith("jdbc:") || from.contains("://")
                ? List.of()
                : new FileListing(context).of(Neighbourhood.locate(from, context.project()));
    }
}
