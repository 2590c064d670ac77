package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import java.util.List;

/**
 * A reference from one table to another, or to itself, which the data confirms.
 *
 * @param joinable whether the key is unique. If it is not, the rows that share a key are identical
 */
record Link(StagedTable from, List<StagedColumn> columns, StagedTable to, List<StagedColumn> keys, boolean joinable) {
    boolean isComposite() {
        return columns.size() > 1;
    }

    /** The name of its role, such as {@code buyer} for {@code buyer_id}, or {@code from_shelf} for {@code from_aisle} and {@code from_slot}. */
    String role() {
        String name = from.plainName(columns.get(0));
        String key = to.plainName(keys.get(0));
        if (isComposite()) {
            String before = name.endsWith("_" + key) ? name.substring(0, name.length() - key.length()) : "";
            return NameHints.legal(before.replaceFirst(to.subject() + "_$", "") + to.subject(), "role", 40);
        }
        return name.equals("id") || Names.loose(name).equals(Names.loose(key))
                ? to.subject()
                : NameHints.legal(NameHints.stem(name), "role", 40);
    }

    /** Its columns, as an expression names them after a join. An empty owner is the source. */
    List<String> by(String owner) {
        return Lists.map(columns, column -> DraftTable.qualified(owner, column));
    }

    Link reversed() {
        return new Link(to, keys, from, columns, true);
    }

    String unmatched() {
        return from.label(columns) + " is not in " + to.label(keys);
    }
}
