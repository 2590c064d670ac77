/** The command line: a class per command, and the exit codes. */
@NullMarked
package dev.loadstar.cli;

import org.jspecify.annotations.NullMarked;
