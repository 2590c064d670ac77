/** What a warehouse remembers between builds, as values, and the control tables that hold them. */
@NullMarked
package dev.loadstar.internal.state;

import org.jspecify.annotations.NullMarked;
