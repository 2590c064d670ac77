package dev.loadstar.spi.source;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** Opens the sources of one kind of origin. */
public interface SourceProvider {
    /** The source, if its origin is of this provider's kind. Nothing is read or started yet. */
    Optional<Source> open(SourceSpec spec, SourceContext context);

    /**
     * The tables of this provider's kind in a file, a folder or a database, with paths as the project's model would give them.
     *
     * @param encoding that of the text files, if the user has named one
     */
    default List<ListedTable> list(String from, Optional<Charset> encoding, SourceContext context) {
        return List.of();
    }
}
