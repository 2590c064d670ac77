/** Which rows of a dimension or a fact a change reaches, and how just those are loaded. */
@NullMarked
package dev.loadstar.internal.plan.reach;

import org.jspecify.annotations.NullMarked;
