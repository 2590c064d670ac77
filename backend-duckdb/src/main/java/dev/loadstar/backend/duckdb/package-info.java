/** DuckDB as a warehouse. */
@NullMarked
package dev.loadstar.backend.duckdb;

import org.jspecify.annotations.NullMarked;
