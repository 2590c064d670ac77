/** Users of core: the commands that are not a build, and what the pages and the command line show. */
@NullMarked
package dev.loadstar.tools;

import org.jspecify.annotations.NullMarked;
