/** A model resolved over a built warehouse, and where each of its columns comes from. */
@NullMarked
package dev.loadstar.tools.lineage;

import org.jspecify.annotations.NullMarked;
