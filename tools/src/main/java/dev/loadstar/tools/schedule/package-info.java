/** When a build is due, its retries, and notifications. */
@NullMarked
package dev.loadstar.tools.schedule;

import org.jspecify.annotations.NullMarked;
