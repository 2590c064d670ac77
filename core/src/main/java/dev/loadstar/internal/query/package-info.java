/** The relational tree that every query becomes, whether a user wrote it or the metric compiler made it. */
@NullMarked
package dev.loadstar.internal.query;

import org.jspecify.annotations.NullMarked;
