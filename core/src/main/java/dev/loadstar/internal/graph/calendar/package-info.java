/** What a calendar's columns mean. */
@NullMarked
package dev.loadstar.internal.graph.calendar;

import org.jspecify.annotations.NullMarked;
