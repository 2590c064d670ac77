/** The types of columns. */
@NullMarked
package dev.loadstar.type;

import org.jspecify.annotations.NullMarked;
