/** Typed expressions as SQL: default templates by family, which an engine overrides where it differs. */
@NullMarked
package dev.loadstar.expression.render;

import org.jspecify.annotations.NullMarked;
