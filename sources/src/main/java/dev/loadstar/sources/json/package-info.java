/** JSON and JSON Lines as tables. */
@NullMarked
package dev.loadstar.sources.json;

import org.jspecify.annotations.NullMarked;
