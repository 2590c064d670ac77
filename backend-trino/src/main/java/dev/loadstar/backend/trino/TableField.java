package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column of an Iceberg table, with the number by which its files know it. Files without numbers are matched by a list
 * of names that goes wrong, in silence, once a name has been used twice or the table has been replaced.
 *
 * @param type in Trino's words, without the precision of a time
 */
record TableField(String name, int id, String type) {
    /** Trino shows the numbers nowhere but in a plan, as lines of the form {@code SYMBOL := NUMBER:NAME:TYPE}. */
    static List<TableField> read(Connection connection, String table, List<String> names) throws SQLException {
        String plan = String.join(
                "\n", Statements.texts(connection, "explain select " + Sql.names(names) + " from " + Sql.quote(table)));
        return Lists.map(names, name -> find(plan, table, name));
    }

    private static TableField find(String plan, String table, String name) {
        Matcher line = Pattern.compile(
                        "(?m) := (\\d+):" + Pattern.quote(name) + ":(decimal\\(\\d+, ?\\d+\\)|[a-z]+)(?:\\(6\\))?$")
                .matcher(plan);
        if (!line.find()) {
            throw Fault.ENVIRONMENT.failure("Trino's plan does not show " + table + "." + name
                    + " as a plain column of an Iceberg table, so no file can be written for it. Lift any mask from the "
                    + "column, or load by INSERT: take " + Stage.FOLDER + " and " + Stage.LOCATION
                    + " out of the URL.");
        }
        return new TableField(name, Integer.parseInt(line.group(1)), line.group(2));
    }
}
