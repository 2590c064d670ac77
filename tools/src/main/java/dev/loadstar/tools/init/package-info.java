/** Drafts a model: tests types, keys and references on staged data, and writes the YAML. */
@NullMarked
package dev.loadstar.tools.init;

import org.jspecify.annotations.NullMarked;
