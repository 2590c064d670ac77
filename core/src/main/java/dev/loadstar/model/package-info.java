/** Questions, and the words of a model that they are made of. */
@NullMarked
package dev.loadstar.model;

import org.jspecify.annotations.NullMarked;
