package dev.loadstar.sources.table;

import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Rows;
import java.util.Map;

/** The rows of a fast read, which fails on any cell that it is not sure of, such as the date 03/04/2024. */
public interface FastRows extends Rows {
    /** The columns in which it read a point as the decimal mark. Complete once the rows are taken. */
    Map<String, Convention.Use> conventions();
}
