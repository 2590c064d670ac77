/** The steps that check a table's keys and the model's {@code checks}. */
@NullMarked
package dev.loadstar.internal.plan.check;

import org.jspecify.annotations.NullMarked;
