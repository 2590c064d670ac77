/** The model resolved against its sources' columns: every name is known and every expression typed. */
@NullMarked
package dev.loadstar.star;

import org.jspecify.annotations.NullMarked;
