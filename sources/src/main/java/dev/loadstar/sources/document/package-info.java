/** What all sources of documents share: a read is kept as JSON, flattened, and sorted. */
@NullMarked
package dev.loadstar.sources.document;

import org.jspecify.annotations.NullMarked;
