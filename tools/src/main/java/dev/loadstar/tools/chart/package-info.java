/** Turns an answer into the data of a chart: its kind, its labels, and a time axis with its empty periods. */
@NullMarked
package dev.loadstar.tools.chart;

import org.jspecify.annotations.NullMarked;
