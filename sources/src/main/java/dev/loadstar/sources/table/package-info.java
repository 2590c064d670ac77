/** What the reader of each format implements: a table of cells that have not yet been parsed. */
@NullMarked
package dev.loadstar.sources.table;

import org.jspecify.annotations.NullMarked;
