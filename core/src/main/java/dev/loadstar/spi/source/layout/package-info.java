/** The parts of a source's layout options. */
@NullMarked
package dev.loadstar.spi.source.layout;

import org.jspecify.annotations.NullMarked;
