/** Tables and queries of live databases, read through JDBC and put in the order of their values. */
@NullMarked
package dev.loadstar.sources.jdbc;

import org.jspecify.annotations.NullMarked;
