/** Values of the model's types, as Java holds them and as text spells them. */
@NullMarked
package dev.loadstar.internal.base.value;

import org.jspecify.annotations.NullMarked;
