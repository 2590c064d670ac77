/** Looks at the sources, and brings staging up to date with them. */
@NullMarked
package dev.loadstar.stage;

import org.jspecify.annotations.NullMarked;
