/** Builds a model on several backends, and compares the rows. */
@NullMarked
package dev.loadstar.tools.compare;

import org.jspecify.annotations.NullMarked;
