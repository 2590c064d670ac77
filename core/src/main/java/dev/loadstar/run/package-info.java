/** What a build is asked to do, and what it would do. */
@NullMarked
package dev.loadstar.run;

import org.jspecify.annotations.NullMarked;
