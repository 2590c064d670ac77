/** Documents from MongoDB. */
@NullMarked
package dev.loadstar.sources.mongodb;

import org.jspecify.annotations.NullMarked;
