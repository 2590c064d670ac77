/** The model as it is written, and its reader. Nothing here knows a source's columns yet. */
@NullMarked
package dev.loadstar.model;

import org.jspecify.annotations.NullMarked;
