/** The rows that a query gives. */
@NullMarked
package dev.loadstar.query;

import org.jspecify.annotations.NullMarked;
