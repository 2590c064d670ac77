/** Builds on a cron expression, with retries and notifications. */
@NullMarked
package dev.loadstar.schedule;

import org.jspecify.annotations.NullMarked;
