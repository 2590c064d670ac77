/** Tells the data rows of a CSV file or a sheet from its titles, repeated headers, footers and totals. */
@NullMarked
package dev.loadstar.sources.layout;

import org.jspecify.annotations.NullMarked;
