/** Reads the text of a {@code select}. */
@NullMarked
package dev.loadstar.internal.query.parse;

import org.jspecify.annotations.NullMarked;
