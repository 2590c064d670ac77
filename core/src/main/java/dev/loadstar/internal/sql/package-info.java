/** SQL as a value whose tables stay symbolic, and the reading of SQL that users write. */
@NullMarked
package dev.loadstar.internal.sql;

import org.jspecify.annotations.NullMarked;
