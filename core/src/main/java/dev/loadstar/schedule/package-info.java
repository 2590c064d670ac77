/** Builds on a schedule. */
@NullMarked
package dev.loadstar.schedule;

import org.jspecify.annotations.NullMarked;
