/** The difference between the stored and the wanted tables, as DDL, and the changes that are refused. */
@NullMarked
package dev.loadstar.internal.plan.schema;

import org.jspecify.annotations.NullMarked;
