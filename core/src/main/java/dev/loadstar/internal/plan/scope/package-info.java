/** How much of a table a change reaches. */
@NullMarked
package dev.loadstar.internal.plan.scope;

import org.jspecify.annotations.NullMarked;
