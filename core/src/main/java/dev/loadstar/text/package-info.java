/** Names, counts, JSON and fingerprints: the small text jobs that every stage shares. */
@NullMarked
package dev.loadstar.text;

import org.jspecify.annotations.NullMarked;
