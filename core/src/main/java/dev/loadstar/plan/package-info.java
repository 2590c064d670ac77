/** Turns a star and a warehouse's state into steps. All load SQL is written here, and none is run. */
@NullMarked
package dev.loadstar.plan;

import org.jspecify.annotations.NullMarked;
