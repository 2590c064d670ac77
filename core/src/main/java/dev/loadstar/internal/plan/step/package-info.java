/** What a plan is made of, and the pieces of SQL that all planners share. */
@NullMarked
package dev.loadstar.internal.plan.step;

import org.jspecify.annotations.NullMarked;
