/** What an engine implements to be a warehouse. Backends are found by {@link java.util.ServiceLoader}. */
@NullMarked
package dev.loadstar.spi.backend;

import org.jspecify.annotations.NullMarked;
