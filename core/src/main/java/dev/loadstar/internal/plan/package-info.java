/** Turns the graph and a warehouse's state into steps, with one planner for each kind of node. It runs nothing. */
@NullMarked
package dev.loadstar.internal.plan;

import org.jspecify.annotations.NullMarked;
