/** The entry point for Java callers: {@link dev.loadstar.Loadstar}. */
@NullMarked
package dev.loadstar;

import org.jspecify.annotations.NullMarked;
