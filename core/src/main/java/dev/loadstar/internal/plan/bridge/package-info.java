/** The SQL that only bridges need: their weights, and the ancestors in a hierarchy. */
@NullMarked
package dev.loadstar.internal.plan.bridge;

import org.jspecify.annotations.NullMarked;
