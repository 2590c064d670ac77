/** The contract that every backend's tests inherit, and throwaway servers. */
@NullMarked
package dev.loadstar.testkit;

import org.jspecify.annotations.NullMarked;
