/** What the pages and the commands show of a model and its warehouse, as plain records. */
@NullMarked
package dev.loadstar.tools.catalog;

import org.jspecify.annotations.NullMarked;
