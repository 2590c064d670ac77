/** Names, counts, JSON, hashes and masked secrets: the small text jobs that every stage shares. */
@NullMarked
package dev.loadstar.internal.base.text;

import org.jspecify.annotations.NullMarked;
