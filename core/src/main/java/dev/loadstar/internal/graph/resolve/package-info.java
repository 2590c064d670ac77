/** Checks a model's names and types against its sources' columns, and makes the graph. */
@NullMarked
package dev.loadstar.internal.graph.resolve;

import org.jspecify.annotations.NullMarked;
