/** Compiles metrics and a question to one SELECT. It runs nothing. */
@NullMarked
package dev.loadstar.internal.metric;

import org.jspecify.annotations.NullMarked;
