/** What a warehouse remembers between builds, and the control tables that hold it. */
@NullMarked
package dev.loadstar.state;

import org.jspecify.annotations.NullMarked;
