/** The SQL that Trino takes. */
@NullMarked
package dev.loadstar.backend.trino.sql;

import org.jspecify.annotations.NullMarked;
