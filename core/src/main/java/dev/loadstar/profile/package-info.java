/** What {@code profile} finds. */
@NullMarked
package dev.loadstar.profile;

import org.jspecify.annotations.NullMarked;
