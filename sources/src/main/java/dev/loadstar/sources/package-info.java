/** The built-in sources. The classes here list files, tell whether they changed, and pick the reader of their format. */
@NullMarked
package dev.loadstar.sources;

import org.jspecify.annotations.NullMarked;
