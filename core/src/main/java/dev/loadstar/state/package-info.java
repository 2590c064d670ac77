/** The record of past runs. */
@NullMarked
package dev.loadstar.state;

import org.jspecify.annotations.NullMarked;
