/** The way of rows from an input to a table: joins, one row for each key, rules and lookups. */
@NullMarked
package dev.loadstar.internal.plan.rows;

import org.jspecify.annotations.NullMarked;
