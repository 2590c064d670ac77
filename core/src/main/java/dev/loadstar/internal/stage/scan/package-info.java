/** Finds each source's units and columns, and how they follow from those that are staged. It reads no row. */
@NullMarked
package dev.loadstar.internal.stage.scan;

import org.jspecify.annotations.NullMarked;
