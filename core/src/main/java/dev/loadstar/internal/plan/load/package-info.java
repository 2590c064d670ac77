/** The whole load of one fact or dimension, put together from the other packages' steps. */
@NullMarked
package dev.loadstar.internal.plan.load;

import org.jspecify.annotations.NullMarked;
