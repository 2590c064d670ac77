/** The sources that the warehouse reads by itself: {@code sql} and {@code table}. */
@NullMarked
package dev.loadstar.internal.stage.relation;

import org.jspecify.annotations.NullMarked;
