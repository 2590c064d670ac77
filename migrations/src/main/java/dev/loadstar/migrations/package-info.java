/** Flyway behind core's {@code Migrator}, working inside the transaction of a build. */
@NullMarked
package dev.loadstar.migrations;

import org.jspecify.annotations.NullMarked;
