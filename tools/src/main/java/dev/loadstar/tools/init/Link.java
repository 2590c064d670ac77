package dev.loadstar.tools.init;

/**
 * A reference from one table to another, which the data confirms.
 *
 * @param joinable whether the key is unique. If it is not, the rows that share a key are identical
 */
record Link(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key, boolean joinable) {
    /** The name of its role, such as {@code buyer} for {@code buyer_id}. */
    String role() {
        return column.name().equals(key.name())
                ? to.subject()
                : NameHints.legal(NameHints.stem(column.name()), "role", 40);
    }
}
