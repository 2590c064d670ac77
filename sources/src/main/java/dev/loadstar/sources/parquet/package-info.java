/** Parquet files, read through the embedded DuckDB. */
@NullMarked
package dev.loadstar.sources.parquet;

import org.jspecify.annotations.NullMarked;
