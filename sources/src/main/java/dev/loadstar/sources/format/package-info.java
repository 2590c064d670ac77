/** One reader per file format. Each gives a file's cells as they are, and judges no value. */
@NullMarked
package dev.loadstar.sources.format;

import org.jspecify.annotations.NullMarked;
