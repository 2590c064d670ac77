/** What {@code loadstar-tools} implements. It is found by {@link java.util.ServiceLoader}. */
@NullMarked
package dev.loadstar.spi.tools;

import org.jspecify.annotations.NullMarked;
