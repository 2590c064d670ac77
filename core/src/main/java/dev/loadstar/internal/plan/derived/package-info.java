/** Plans the flat views and the marts. */
@NullMarked
package dev.loadstar.internal.plan.derived;

import org.jspecify.annotations.NullMarked;
