/** Serves the pages live, and answers the explorer's questions. */
@NullMarked
package dev.loadstar.report.serve;

import org.jspecify.annotations.NullMarked;
