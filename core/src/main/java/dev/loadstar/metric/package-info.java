/** The columns of an answer. */
@NullMarked
package dev.loadstar.metric;

import org.jspecify.annotations.NullMarked;
