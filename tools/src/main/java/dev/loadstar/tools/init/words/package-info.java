/** What English words in the names of tables and columns suggest. It knows nothing of the data. */
@NullMarked
package dev.loadstar.tools.init.words;

import org.jspecify.annotations.NullMarked;
