/** Writes typed expressions as SQL, from templates that a dialect may override. */
@NullMarked
package dev.loadstar.internal.expression.render;

import org.jspecify.annotations.NullMarked;
