/** Answers questions from a built warehouse. */
@NullMarked
package dev.loadstar.answer;

import org.jspecify.annotations.NullMarked;
