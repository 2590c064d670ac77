/** SQLite as a warehouse. */
@NullMarked
package dev.loadstar.backend.sqlite;

import org.jspecify.annotations.NullMarked;
