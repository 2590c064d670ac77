/** The embedded DuckDB, which reads Parquet and sorts fetched rows, whatever the backend. */
@NullMarked
package dev.loadstar.sources.duckdb;

import org.jspecify.annotations.NullMarked;
