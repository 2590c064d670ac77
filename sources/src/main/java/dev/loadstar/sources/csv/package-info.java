/** CSV and TSV: finding the delimiter and the header, a careful reader on FastCSV, and a fast one on bytes. */
@NullMarked
package dev.loadstar.sources.csv;

import org.jspecify.annotations.NullMarked;
