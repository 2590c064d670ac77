package dev.loadstar.tools.init;

/**
 * A reference that the data bears out.
 *
 * @param joinable whether no key is repeated; if one is, its rows are the same throughout
 */
record Link(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key, boolean joinable) {
    /** What the row that is referred to is to the one that refers to it. */
    String role() {
        return column.name().equals(key.name())
                ? to.subject()
                : NameHints.legal(NameHints.stem(column.name()), "role", 40);
    }
}
