/** Reads and writes the control tables, and migrates schemas. */
@NullMarked
package dev.loadstar.internal.engine.store;

import org.jspecify.annotations.NullMarked;
