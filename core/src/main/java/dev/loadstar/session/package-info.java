/** A connection to a warehouse, with typed values and failures that say whose fault they are. */
@NullMarked
package dev.loadstar.session;

import org.jspecify.annotations.NullMarked;
