/** What goes wrong, whose fault it is, and what must never be shown. */
@NullMarked
package dev.loadstar.failure;

import org.jspecify.annotations.NullMarked;
