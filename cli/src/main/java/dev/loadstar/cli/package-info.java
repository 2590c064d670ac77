/** The command line: finds the command, runs it, and gives the exit code. */
@NullMarked
package dev.loadstar.cli;

import org.jspecify.annotations.NullMarked;
