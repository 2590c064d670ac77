/** A sheet of an Excel workbook as a table. */
@NullMarked
package dev.loadstar.sources.xlsx;

import org.jspecify.annotations.NullMarked;
