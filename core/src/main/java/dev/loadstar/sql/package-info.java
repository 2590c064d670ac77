/** The shapes of tables. */
@NullMarked
package dev.loadstar.sql;

import org.jspecify.annotations.NullMarked;
