/** The contracts that every backend's tests inherit, and the runner of the cases. */
@NullMarked
package dev.loadstar.testkit;

import org.jspecify.annotations.NullMarked;
