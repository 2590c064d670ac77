/** The expression language: parsed, typed, and rendered so that it has one meaning on every backend. */
@NullMarked
package dev.loadstar.expression;

import org.jspecify.annotations.NullMarked;
