/** Drafts a model from data: lists its tables, tests types, keys and references on them, and writes commented YAML. */
@NullMarked
package dev.loadstar.draft;

import org.jspecify.annotations.NullMarked;
