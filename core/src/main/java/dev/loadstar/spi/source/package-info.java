/** What a source of rows implements. Providers are found by {@link java.util.ServiceLoader}. */
@NullMarked
package dev.loadstar.spi.source;

import org.jspecify.annotations.NullMarked;
