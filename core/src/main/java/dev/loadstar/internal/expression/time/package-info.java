/** Rewrites expressions so that they follow instants across a change of the clocks. */
@NullMarked
package dev.loadstar.internal.expression.time;

import org.jspecify.annotations.NullMarked;
