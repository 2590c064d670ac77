/** The pages that show a warehouse: one HTML document, as a file or live. */
@NullMarked
package dev.loadstar.report;

import org.jspecify.annotations.NullMarked;
