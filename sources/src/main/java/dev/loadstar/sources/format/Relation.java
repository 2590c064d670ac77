package dev.loadstar.sources.format;

import java.util.List;
import java.util.Optional;

/**
 * A file as DuckDB's SQL reads it.
 *
 * @param from what follows FROM
 * @param cells one for each field
 * @param rowNumber an expression for the row's number from 1, where the format has one at no cost
 */
public record Relation(String from, List<Cell> cells, Optional<String> rowNumber) {
    /**
     * An expression of the field's type.
     *
     * @param instant whether it is a timestamp in UTC, still to be moved to the model's zone
     */
    public record Cell(String sql, boolean instant) {}
}
