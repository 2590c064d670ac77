/** What the commands print: results on standard output, and progress and messages on standard error. */
@NullMarked
package dev.loadstar.cli.output;

import org.jspecify.annotations.NullMarked;
