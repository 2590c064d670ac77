/** What manages a warehouse's schemas. The migrator is found by {@link java.util.ServiceLoader}. */
@NullMarked
package dev.loadstar.spi.migration;

import org.jspecify.annotations.NullMarked;
