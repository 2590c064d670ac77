/** Runs a build: locks, stages, runs the plan's steps, and publishes. */
@NullMarked
package dev.loadstar.internal.run;

import org.jspecify.annotations.NullMarked;
