/** Files and URLs as sources: finds them, tells whether they changed, and hands each to the reader of its format. */
@NullMarked
package dev.loadstar.sources;

import org.jspecify.annotations.NullMarked;
