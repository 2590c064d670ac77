/** Builds one model on several backends and compares the rows. */
@NullMarked
package dev.loadstar.compare;

import org.jspecify.annotations.NullMarked;
