/** Parses cells as their columns' types, detects date orders and decimal marks, and reports bad rows. */
@NullMarked
package dev.loadstar.sources.typing;

import org.jspecify.annotations.NullMarked;
