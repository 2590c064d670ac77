/** Brings the staging tables up to date, and guards them against loss. */
@NullMarked
package dev.loadstar.internal.stage;

import org.jspecify.annotations.NullMarked;
