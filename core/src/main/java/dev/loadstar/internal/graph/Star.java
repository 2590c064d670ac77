package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A model that has no mistakes left, as one graph.
 *
 * @param nodes as the model lists them, kind by kind, but with each dimension after those that it points at. {@link LoadOrder}
 *     has the order of their loads
 * @param renames by table and then by column, the name that the column had before
 */
public record Star(String name, List<Node> nodes, Map<String, Map<String, String>> renames) {
    /** The nodes of one kind. */
    public <T extends Node> List<T> all(Class<T> kind) {
        return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<Staging> sources() {
        return all(Staging.class);
    }

    public List<Mart> marts() {
        return all(Mart.class);
    }

    /** All but the marts, which are derived from these and recorded apart from them. */
    public List<Node> withoutMarts() {
        return Lists.filter(nodes, node -> !(node instanceof Mart));
    }

    /** The tables of {@link #withoutMarts}. */
    public List<Table> tables() {
        return Lists.map(withoutMarts(), Node::table);
    }

    /** The same without staging. */
    public List<Table> starTables() {
        return Lists.filter(tables(), table -> table.kind() != Table.Kind.STAGING);
    }

    /** The nodes whose rows hold keys of a dimension. */
    public List<Node> pointingAt(Table dimension) {
        return Lists.filter(nodes, node -> node.pointsAt(dimension));
    }

    public Star with(List<? extends Node> more) {
        return new Star(name, Lists.concat(nodes, more), renames);
    }

    /** The part of it that has these tables. It keeps every mart. */
    public Star only(Set<String> tables) {
        return new Star(
                name, Lists.filter(nodes, node -> node instanceof Mart || tables.contains(node.tableName())), renames);
    }
}
