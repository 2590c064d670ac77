/** Ready-made parts that a backend may use. None has to be implemented. */
@NullMarked
package dev.loadstar.spi.support;

import org.jspecify.annotations.NullMarked;
