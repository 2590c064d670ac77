/** XML as tables, by way of JSON. */
@NullMarked
package dev.loadstar.sources.xml;

import org.jspecify.annotations.NullMarked;
