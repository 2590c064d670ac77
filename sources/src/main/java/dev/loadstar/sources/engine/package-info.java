/** The embedded DuckDB that reads files for every backend. */
@NullMarked
package dev.loadstar.sources.engine;

import org.jspecify.annotations.NullMarked;
