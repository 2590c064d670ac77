/** Regular expressions: read into a tree, and written out so that every engine finds the same match. */
@NullMarked
package dev.loadstar.internal.expression.pattern;

import org.jspecify.annotations.NullMarked;
