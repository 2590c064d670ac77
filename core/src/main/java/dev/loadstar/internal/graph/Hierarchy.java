package dev.loadstar.internal.graph;

import dev.loadstar.internal.model.Missing;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;

/**
 * The bridge from each row of a dimension that has a {@code parent} to its ancestors, itself included. Ancestors are current
 * versions. Its load also fills the dimension's {@link #PARENT_KEY} and {@link #DEPTH}.
 */
public record Hierarchy(Table table, Dimension.Minted dimension, Missing missing) implements Node {
    public static final String PARENT = "parent";
    public static final String ANCESTOR = "ancestor";
    public static final Column PARENT_KEY = new Column(PARENT + "_key", Type.INTEGER);
    public static final Column DEPTH = new Column("depth", Type.INTEGER);
    public static final Column ANCESTOR_KEY = new Column(ANCESTOR + "_key", Type.INTEGER);
    public static final Column DISTANCE = new Column("distance", Type.INTEGER);

    /** It declares no reference, since it is put right only after the dimension has lost its members. */
    public static Hierarchy of(Dimension.Minted dimension, Missing missing) {
        Table members = dimension.table();
        List<Column> columns = List.of(members.column(dimension.keyColumn()), ANCESTOR_KEY, DISTANCE);
        return new Hierarchy(
                new Table(TableNames.ancestors(members), Table.Kind.BRIDGE, columns, List.of(), List.of(), List.of()),
                dimension,
                missing);
    }

    /** The dimension's hidden column for one part of the parent's natural key, counted from 0. */
    public static String parentColumn(int part) {
        return "_" + PARENT + (part + 1);
    }

    public static boolean isParentColumn(String name) {
        return name.startsWith("_" + PARENT);
    }

    @Override
    public List<Edge> edges() {
        return Edge.reading(List.of(dimension.tableName()));
    }
}
