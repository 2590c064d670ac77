/** Transactions for engines whose DDL cannot be rolled back: shadow tables, and a switch. */
@NullMarked
package dev.loadstar.shadow;

import org.jspecify.annotations.NullMarked;
