/** What other SQL has and this language lacks, with what to write instead. */
@NullMarked
package dev.loadstar.internal.expression.foreign;

import org.jspecify.annotations.NullMarked;
