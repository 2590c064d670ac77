/** From measures and groups to a relational tree. */
@NullMarked
package dev.loadstar.internal.metric.rows;

import org.jspecify.annotations.NullMarked;
