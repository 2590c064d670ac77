/** What goes wrong, whose fault it is, and how work is cancelled. */
@NullMarked
package dev.loadstar.failure;

import org.jspecify.annotations.NullMarked;
