/** What a build says of itself while it runs: its journal, and what its data broke. */
@NullMarked
package dev.loadstar.internal.base;

import org.jspecify.annotations.NullMarked;
