/** A model without mistakes, as one graph of tables. */
@NullMarked
package dev.loadstar.internal.graph;

import org.jspecify.annotations.NullMarked;
