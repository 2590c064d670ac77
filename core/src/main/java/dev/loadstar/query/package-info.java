/** Reads from a warehouse. */
@NullMarked
package dev.loadstar.query;

import org.jspecify.annotations.NullMarked;
