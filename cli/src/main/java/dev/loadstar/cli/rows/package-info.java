/** Writes a query's rows as a table, CSV, JSON, Parquet or xlsx. */
@NullMarked
package dev.loadstar.cli.rows;

import org.jspecify.annotations.NullMarked;
