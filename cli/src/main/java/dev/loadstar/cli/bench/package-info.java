/** The benchmark's synthetic project. */
@NullMarked
package dev.loadstar.cli.bench;

import org.jspecify.annotations.NullMarked;
