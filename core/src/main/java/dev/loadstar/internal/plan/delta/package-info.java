/** How a change of some tables' rows passes through a relational tree, found without reading the rows that it does not reach. */
@NullMarked
package dev.loadstar.internal.plan.delta;

import org.jspecify.annotations.NullMarked;
