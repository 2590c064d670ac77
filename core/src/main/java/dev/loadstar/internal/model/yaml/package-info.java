/** Reads {@code loadstar.yaml} into a model, and collects its mistakes. */
@NullMarked
package dev.loadstar.internal.model.yaml;

import org.jspecify.annotations.NullMarked;
