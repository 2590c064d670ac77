/** PostgreSQL as a warehouse. */
@NullMarked
package dev.loadstar.backend.postgres;

import org.jspecify.annotations.NullMarked;
