package dev.loadstar.spi.source.layout;

import java.util.List;
import java.util.Optional;

/**
 * What is done to the rows of a text file or a sheet before their cells are typed.
 *
 * @param trims whether text loses the spaces around it
 * @param fillDown the columns in which an empty cell repeats the one above
 */
public record RowOptions(boolean trims, List<String> fillDown, Optional<Unpivot> unpivot) {
    public static final RowOptions NONE = new RowOptions(true, List.of(), Optional.empty());

    /**
     * Makes a row of each cell in the columns that are neither kept nor excluded.
     *
     * @param name the new column for the name of the cell's column
     * @param value the new column for the cell
     * @param excluded the source's other excluded columns
     */
    public record Unpivot(List<String> keep, String name, String value, List<String> excluded) {}

    public RowOptions withFillDown(List<String> columns) {
        return new RowOptions(trims, columns, unpivot);
    }
}
