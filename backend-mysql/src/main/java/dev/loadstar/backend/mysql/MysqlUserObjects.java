package dev.loadstar.backend.mysql;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.UserObjectCopier;
import dev.loadstar.shadow.ViewForm;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table that is made anew gets its users' indexes, checks, partitions and comments from the live one's definition. */
record MysqlUserObjects(MysqlCatalog catalog) implements UserObjectCopier {
    private static final Pattern PARTITIONS = Pattern.compile("(?s)\\n *((?:/\\*!\\d+ )?PARTITION BY .*)");

    @Override
    public Map<String, String> views() throws SQLException {
        return catalog.views();
    }

    @Override
    public Map<String, String> viewsElsewhere() throws SQLException {
        return catalog.viewsElsewhere();
    }

    @Override
    public boolean viewsGoStale() {
        return false;
    }

    @Override
    public Change.ViewMade remake(String view, String query, List<String> columns, boolean imposed)
            throws SQLException {
        SqlText live = catalog.definition(view);
        int name = live.find(0, "view") + 1;
        int end = live.tokens().size();
        return new Change.ViewMade(
                view,
                query,
                new ViewForm(
                        live.slice(1, name - 1),
                        imposed ? "(" + Sql.names(columns) + ")" : "",
                        live.has(end - 2, "check option") ? live.rest(end - 4) : "",
                        List.of()));
    }

    @Override
    public void copyObjects(String table, String shadow, Map<String, String> renames) throws SQLException {
        SqlText live = catalog.definition(table);
        MysqlDefinition definition = new MysqlDefinition(live);
        MysqlDefinition next = new MysqlDefinition(catalog.definition(shadow));
        Map<String, SqlText> present = next.parts();
        for (Map.Entry<String, SqlText> part : definition.parts().entrySet()) {
            SqlText line = part.getValue();
            if (part.getKey().startsWith("column ")) {
                String name = line.tokens().get(0).name();
                SqlText column = present.get("column " + renames.getOrDefault(name, name));
                int comment = line.find(1, "comment");
                if (column != null
                        && !column.contains("comment")
                        && comment < line.tokens().size()) {
                    alter(
                            table,
                            shadow,
                            "comment on " + name,
                            "modify " + column + " " + line.slice(comment, comment + 2));
                }
            } else if (part.getKey().equals(MysqlDefinition.PRIMARY_KEY)) {
                if (definition.hiddenKey().isEmpty()) {
                    keepPrimaryKey(table, shadow, next, line.renaming(renames, place -> place > 2));
                }
            } else if (!present.containsKey(part.getKey()) && !part.getKey().startsWith("index loadstar_")) {
                int columns = line.find(0, "(");
                SqlText renamed = MysqlDialect.LEXER.read(line.renaming(renames, place -> place > columns));
                if (!next.hasCheck(renamed)) {
                    alter(table, shadow, part.getKey(), "add " + MysqlDefinition.forAnotherTable(renamed));
                }
            }
        }
        int comment = live.find(0, "comment =");
        if (comment < live.tokens().size()) {
            alter(table, shadow, "comment on " + table, live.slice(comment, comment + 3));
        }
        Matcher partitions = PARTITIONS.matcher(live.toString());
        if (partitions.find()) {
            alter(
                    table,
                    shadow,
                    "partitioning of " + table,
                    MysqlDialect.LEXER.read(partitions.group(1)).renaming(renames, any -> true));
        }
    }

    /** A hidden key belongs to one table alone, and gives way to a user's. */
    private void keepPrimaryKey(String table, String shadow, MysqlDefinition next, String key) throws SQLException {
        String add = "add " + key;
        Optional<String> hidden = next.hiddenKey();
        if (hidden.isPresent()) {
            String column = MysqlDialect.LEXER.read(key).names().contains(hidden.get())
                    ? ""
                    : "drop column " + Sql.quote(hidden.get()) + ", ";
            alter(table, shadow, MysqlDefinition.PRIMARY_KEY, "drop primary key, " + column + add);
        } else if (!next.parts().containsKey(MysqlDefinition.PRIMARY_KEY)) {
            alter(table, shadow, MysqlDefinition.PRIMARY_KEY, add);
        }
    }

    private void alter(String table, String shadow, String object, String action) throws SQLException {
        try {
            Statements.execute(catalog.connection(), "alter table " + Sql.quote(shadow) + " " + action);
        } catch (SQLException e) {
            throw new Obstacle(object, Obstacle.reason(e), table);
        }
    }
}
