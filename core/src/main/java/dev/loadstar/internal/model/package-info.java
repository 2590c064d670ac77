/** The model as it is written: plain values, each with its place in the file. */
@NullMarked
package dev.loadstar.internal.model;

import org.jspecify.annotations.NullMarked;
