package dev.loadstar.sources.table;

import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Rows;
import java.util.Map;

/** The rows of the fast pace, which reads no date that has two orders, and no decimal comma unless the model gives it. */
public interface FastRows extends Rows {
    /** The columns in which it took a point for the decimal mark, once the rows are taken. */
    Map<String, Convention.Use> conventions();
}
