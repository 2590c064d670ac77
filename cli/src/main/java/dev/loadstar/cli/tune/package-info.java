/** The steps of {@code bin/loadstar-tune} that need Java. */
@NullMarked
package dev.loadstar.cli.tune;

import org.jspecify.annotations.NullMarked;
