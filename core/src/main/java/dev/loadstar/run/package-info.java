/** Runs a build: the only stage that touches a database. */
@NullMarked
package dev.loadstar.run;

import org.jspecify.annotations.NullMarked;
