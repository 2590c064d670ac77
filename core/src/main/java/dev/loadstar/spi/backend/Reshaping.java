package dev.loadstar.spi.backend;

import java.util.List;
import java.util.Map;

/**
 * What a migration does to a table that exists, as far as its users' views and indexes are concerned.
 *
 * @param dropped whether the whole table goes
 * @param columns those that go or get another type, under their new names
 * @param renames by the old name of a column, its new one
 */
public record Reshaping(String table, boolean dropped, List<String> columns, Map<String, String> renames) {}
