package dev.loadstar.sources;

import dev.loadstar.sources.document.DocumentSource;
import dev.loadstar.sources.elasticsearch.ElasticsearchStore;
import dev.loadstar.sources.file.FromPaths;
import dev.loadstar.sources.file.LocalFiles;
import dev.loadstar.sources.http.RemoteFiles;
import dev.loadstar.sources.jdbc.DatabaseListing;
import dev.loadstar.sources.jdbc.JdbcSource;
import dev.loadstar.sources.mongodb.MongoStore;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Opens files, URLs, JDBC databases, MongoDB and Elasticsearch. */
public final class BuiltInSources implements SourceProvider {
    @Override
    public Optional<Source> open(SourceSpec spec, SourceContext context) {
        Source source = null;
        if (spec.origin() instanceof Origin.Local local) {
            source = new FileSource(spec, context, new LocalFiles(spec, local.pattern(), context.project())::files);
        } else if (spec.origin() instanceof Origin.Remote remote) {
            source = new FileSource(spec, context, new RemoteFiles(spec, remote.urls(), context)::files);
        } else if (spec.origin() instanceof Origin.Database database) {
            source = new JdbcSource(spec, database, context);
        } else if (spec.origin() instanceof Origin.Mongo mongo) {
            source = new DocumentSource(spec, context, new MongoStore(spec, mongo, context.timezone()));
        } else if (spec.origin() instanceof Origin.Elasticsearch search) {
            source = new DocumentSource(spec, context, new ElasticsearchStore(spec, search, context.timezone()));
        }
        return Optional.ofNullable(source);
    }

    @Override
    public List<ListedTable> list(String from, Optional<Charset> encoding, SourceContext context) {
        if (from.startsWith("jdbc:") || from.contains("://")) {
            return DatabaseListing.atUrl(from, context.project());
        }
        List<Path> files = FromPaths.files(FromPaths.locate(from, context.project()));
        List<ListedTable> tables = new ArrayList<>(new FileListing(context, encoding).of(files));
        tables.addAll(DatabaseListing.inFiles(files, context.project()));
        return tables;
    }
}
