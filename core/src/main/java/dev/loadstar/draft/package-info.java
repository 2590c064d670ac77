/** What {@code init} writes. */
@NullMarked
package dev.loadstar.draft;

import org.jspecify.annotations.NullMarked;
