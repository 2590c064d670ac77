/** The ways through the star from a fact or a dimension, and the names of the columns along them. */
@NullMarked
package dev.loadstar.internal.metric.role;

import org.jspecify.annotations.NullMarked;
