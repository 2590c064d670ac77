/** Writes a tree in an engine's SQL. */
@NullMarked
package dev.loadstar.internal.query.write;

import org.jspecify.annotations.NullMarked;
