/** What {@code compare} finds. */
@NullMarked
package dev.loadstar.compare;

import org.jspecify.annotations.NullMarked;
