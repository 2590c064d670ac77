/** The steps that keep a dimension's versions. */
@NullMarked
package dev.loadstar.internal.plan.history;

import org.jspecify.annotations.NullMarked;
