/** Parses the model's expressions, and gives every part a type. */
@NullMarked
package dev.loadstar.internal.expression;

import org.jspecify.annotations.NullMarked;
