package dev.loadstar.sources.xlsx;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;

/**
 * Tells a sheet's saved results from what a library that cannot calculate writes in their place. That is nothing
 * (openpyxl, POI), 0 in a workbook that asks to be calculated on opening (XlsxWriter), or 0.0 (POI's streaming writer).
 */
final class Formulas {
    private final boolean pending;

    /** The columns in which a formula has a result other than zero. */
    private final BitSet calculated = new BitSet();

    private boolean zeros;

    /** {@code pending} if the workbook asks to be calculated on opening. */
    Formulas(Stream<Row> rows, boolean pending) {
        this.pending = pending;
        rows.flatMap(Row::stream)
                .filter(cell -> cell != null && cell.getFormula() != null && cell.getValue() != null)
                .forEach(cell -> {
                    if (isZero(cell)) {
                        zeros = true;
                    } else {
                        calculated.set(cell.getColumnIndex());
                    }
                });
    }

    /** Whether a cell is worth the pass over its sheet that {@link #lacksResult} needs. */
    static boolean mayLackResult(Cell cell, boolean pending) {
        return cell.getFormula() != null
                && (cell.getValue() == null || (isZero(cell) && (pending || "0.0".equals(cell.getRawValue()))));
    }

    /** To the parser an empty result looks missing. Programs calculate all cells or none, so the others decide. */
    boolean lacksResult(Cell cell) {
        if (cell.getValue() == null) {
            return cell.getRawValue() == null || (calculated.isEmpty() && (pending || !zeros));
        }
        // A program may be handed the results of one column and not those of the next.
        return pending ? !calculated.get(cell.getColumnIndex()) : calculated.isEmpty();
    }

    private static boolean isZero(Cell cell) {
        return cell.getValue() instanceof BigDecimal number ? number.signum() == 0 : "0".equals(cell.getValue());
    }
}
