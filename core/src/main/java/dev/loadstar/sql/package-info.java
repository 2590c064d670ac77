/** SQL as composable fragments, and the shape of a table. */
@NullMarked
package dev.loadstar.sql;

import org.jspecify.annotations.NullMarked;
