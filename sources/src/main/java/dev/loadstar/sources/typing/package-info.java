/** Raw cells to typed rows. {@code CellReader} decides what a cell means; {@code StrictSelect} is its shortcut in SQL. */
@NullMarked
package dev.loadstar.sources.typing;

import org.jspecify.annotations.NullMarked;
