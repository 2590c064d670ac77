/** Resolves and types a {@code select}, and makes its tree. */
@NullMarked
package dev.loadstar.internal.query.bind;

import org.jspecify.annotations.NullMarked;
