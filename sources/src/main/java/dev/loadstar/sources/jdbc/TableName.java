package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table's name in a database.
 *
 * @param parts the schema, if it is given, and then the table
 */
record TableName(List<String> parts) {
    static TableName parse(String text) {
        return new TableName(List.of(text.split("\\.", -1)));
    }

    static String quote(String name, String mark) {
        return mark.isEmpty() ? name : mark + name.replace(mark, mark + mark) + mark;
    }

    String quoted(String mark) {
        return parts.stream().map(part -> quote(part, mark)).collect(Collectors.joining("."));
    }

    /** The one table or view that this name means, ignoring letter case, spaces and punctuation. */
    TableName find(Connection connection) throws SQLException {
        List<TableName> all = all(connection);
        List<TableName> matches = Lists.filter(all, name -> name.toString().equals(toString()));
        if (matches.isEmpty()) {
            matches = Lists.filter(all, name -> name.loose().equals(loose()));
        }
        if (matches.size() == 1) {
            return matches.get(0);
        }
        if (!matches.isEmpty()) {
            throw Fault.MODEL.failure(
                    "`table` " + Values.show(toString()) + " could be any of " + matches + ". Spell it exactly.");
        }
        List<String> choice = all.stream()
                .sorted(Comparator.comparing(name -> name.parts.size() != parts.size()))
                .map(TableName::toString)
                .toList();
        throw Fault.MODEL.failure(
                "the database has no table " + Values.show(toString()) + ". " + Names.suggest(toString(), choice));
    }

    private List<String> loose() {
        return Lists.map(parts, Names::loose);
    }

    /** Each table under its schema, and those of the current schema under their bare names too. */
    private static List<TableName> all(Connection connection) throws SQLException {
        // What others call a schema is a catalog to MySQL's drivers.
        boolean schemas = connection.getMetaData().supportsSchemasInDataManipulation();
        String current = schemas ? connection.getSchema() : connection.getCatalog();
        Set<TableName> names = new LinkedHashSet<>();
        try (ResultSet tables =
                connection.getMetaData().getTables(schemas ? connection.getCatalog() : null, null, "%", null)) {
            while (tables.next()) {
                String schema = tables.getString(schemas ? "TABLE_SCHEM" : "TABLE_CAT");
                String table = tables.getString("TABLE_NAME");
                if (Objects.toString(tables.getString("TABLE_TYPE"), "INDEX")
                        .matches(".*(?:SYSTEM|INDEX|SEQUENCE|TYPE).*")) {
                    continue;
                }
                if (schema == null || schema.equals(current)) {
                    names.add(new TableName(List.of(table)));
                }
                if (schema != null) {
                    names.add(new TableName(List.of(schema, table)));
                }
            }
        }
        return List.copyOf(names);
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
