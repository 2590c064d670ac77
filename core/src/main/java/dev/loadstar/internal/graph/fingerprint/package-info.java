/** Writes definitions as the text that warehouses store. That text is a format, with golden values in the tests. */
@NullMarked
package dev.loadstar.internal.graph.fingerprint;

import org.jspecify.annotations.NullMarked;
