/** Connections to a warehouse, their transactions, and users' queries on them. */
@NullMarked
package dev.loadstar.internal.engine;

import org.jspecify.annotations.NullMarked;
