/** What every other package may use: a build's journal, the failure that names broken checks, and list helpers. */
@NullMarked
package dev.loadstar.internal.base;

import org.jspecify.annotations.NullMarked;
