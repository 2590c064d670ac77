/** The eight types that every backend holds alike, and their values. */
@NullMarked
package dev.loadstar.type;

import org.jspecify.annotations.NullMarked;
