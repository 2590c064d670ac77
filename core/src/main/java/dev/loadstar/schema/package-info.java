/** The star's tables as DDL, and what it takes to get from the stored shapes to the wanted ones. */
@NullMarked
package dev.loadstar.schema;

import org.jspecify.annotations.NullMarked;
