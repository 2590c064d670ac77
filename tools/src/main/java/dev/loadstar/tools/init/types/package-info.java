/** Tells from a column's name and values which types and formats it could have. */
@NullMarked
package dev.loadstar.tools.init.types;

import org.jspecify.annotations.NullMarked;
