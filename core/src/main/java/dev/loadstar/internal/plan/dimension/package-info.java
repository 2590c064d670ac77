/** The SQL that only dimensions have: calendars, clocks, the unknown member, inferred members and kept keys. */
@NullMarked
package dev.loadstar.internal.plan.dimension;

import org.jspecify.annotations.NullMarked;
