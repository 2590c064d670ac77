/** Compiles metrics and questions to SQL, from the model and the shapes of the star's tables. It needs no connection. */
@NullMarked
package dev.loadstar.metric;

import org.jspecify.annotations.NullMarked;
