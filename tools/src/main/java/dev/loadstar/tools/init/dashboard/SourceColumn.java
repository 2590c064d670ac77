package dev.loadstar.tools.init.dashboard;

import java.util.Optional;

/**
 * What a source knows of a column, and the star no longer shows.
 *
 * @param heading its name as the source spells it
 * @param unit the currency or percent sign that its cells had
 * @param inherited whether it comes from an element around the row, and so repeats on each row within that
 */
public record SourceColumn(String heading, Optional<String> unit, boolean inherited) {}
