package dev.loadstar.spi.source;

import java.util.Optional;

/** Opens the sources of one kind of origin. */
public interface SourceProvider {
    /** The source, if its origin is of this provider's kind. Nothing is read or started yet. */
    Optional<Source> open(SourceSpec spec, SourceContext context);
}
