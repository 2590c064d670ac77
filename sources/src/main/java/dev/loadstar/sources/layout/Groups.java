package dev.loadstar.sources.layout;

import java.util.BitSet;
import java.util.List;

/**
 * Finds the columns that are filled on the first row of each group, and on no other. A row goes on with its group if its
 * first cell is empty or the same as above.
 */
final class Groups {
    private static final int FEWEST = 2;

    private final int width;
    private final BitSet otherwise = new BitSet();
    private final BitSet sometimesEmpty = new BitSet();
    private String key = "";
    private long groups;
    private long laterRows;

    Groups(int width) {
        this.width = width;
    }

    void add(List<String> row) {
        boolean begins = groups == 0 || (!row.get(0).isEmpty() && !row.get(0).equals(key));
        if (begins) {
            key = row.get(0);
            groups++;
        } else {
            laterRows++;
        }
        for (int column = 0; column < width; column++) {
            boolean empty = row.get(column).isEmpty();
            if (empty == begins) {
                otherwise.set(column);
            }
            if (empty) {
                sometimesEmpty.set(column);
            }
        }
    }

    /** A first cell that is only now and then empty is a missing value, so a third of the rows must go on with a group. */
    boolean isOnFirstRows(int column) {
        return groups >= FEWEST
                && laterRows >= (otherwise.get(0) ? 1 : Math.max(FEWEST, groups / 2))
                && !otherwise.get(column)
                && sometimesEmpty.cardinality() < width;
    }
}
