/** Proposes the metrics and the saved queries of a draft, from its star as a trial has built it. */
@NullMarked
package dev.loadstar.tools.init.dashboard;

import org.jspecify.annotations.NullMarked;
