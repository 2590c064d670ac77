/** Rewrites a tree into what an engine has, and does quickly. */
@NullMarked
package dev.loadstar.internal.query.rewrite;

import org.jspecify.annotations.NullMarked;
