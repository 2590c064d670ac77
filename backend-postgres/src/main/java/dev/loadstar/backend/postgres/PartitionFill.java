package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes a table that has a query's rows and can be attached to a fact as the partition of one run. */
record PartitionFill(Connection connection, Table fact, String part, long run) {
    /** A name, a type, a collation clause, and whether it refuses NULL. */
    private static final String COLUMNS = """
            select a.attname, format_type(a.atttypid, a.atttypmod),
                   case when a.attcollation = 0 then '' else ' collate ' || cast(cast(a.attcollation as regcollation) as text) end,
                   a.attnotnull
            from pg_attribute a
            where a.attrelid = cast(? as regclass) and a.attnum > 0 and not a.attisdropped
            order by a.attnum""";

    private record Attribute(String name, String type, String collation, boolean required) {}

    /** Gives the number of rows. The query has the fact's columns, in the model's order. */
    long from(Sql select) throws SQLException {
        List<Attribute> attributes = attributes();
        // The check spares the attachment a scan.
        Sql ofThisRun = Sql.of(
                "check ({} is not null and {} = {})",
                Sql.name(Table.RUN.name()),
                Sql.name(Table.RUN.name()),
                Sql.number(run));
        if (attributes.size() != fact.columns().size() || hasChecks()) {
            update(Sql.of(
                    "create table {} (like {} including constraints including generated, {})",
                    Sql.name(part),
                    Sql.table(fact.name()),
                    ofThisRun));
            return update(Sql.of("insert into {} ({})\n{}", Sql.name(part), Sql.names(fact.columnNames()), select));
        }
        // Only CREATE TABLE AS can use a parallel plan, and the default cost of handing a row over would prevent one.
        List<Sql> columns = attributes.stream()
                .map(column -> Sql.of(
                        "cast({} as {}){} as {}",
                        Sql.column("loaded", column.name()),
                        Sql.raw(column.type()),
                        Sql.raw(column.collation()),
                        Sql.name(column.name())))
                .toList();
        Statements.execute(connection, "set local parallel_tuple_cost = 0.005");
        long rows = update(Sql.of(
                "create table {} as\nselect {}\nfrom ({}) loaded ({})",
                Sql.name(part),
                Sql.list(columns),
                select,
                Sql.names(fact.columnNames())));
        Statements.execute(connection, "set local parallel_tuple_cost to default");
        Stream<Sql> required = attributes.stream()
                .filter(Attribute::required)
                .map(column -> Sql.of("alter {} set not null", Sql.name(column.name())));
        update(Sql.of(
                "alter table {} {}",
                Sql.name(part),
                Sql.list(Stream.concat(required, Stream.of(Sql.of("add {}", ofThisRun)))
                        .toList())));
        return rows;
    }

    /** A partition must have the checks and columns that a user has added to the fact, which only LIKE copies. */
    private boolean hasChecks() throws SQLException {
        return !Statements.texts(
                        connection,
                        "select 1 from pg_constraint where conrelid = cast(? as regclass) and contype = 'c'",
                        Sql.quote(fact.name()))
                .isEmpty();
    }

    private List<Attribute> attributes() throws SQLException {
        List<Attribute> attributes = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
            statement.setString(1, Sql.quote(fact.name()));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    attributes.add(
                            new Attribute(rows.getString(1), rows.getString(2), rows.getString(3), rows.getBoolean(4)));
                }
            }
        }
        return attributes;
    }

    private long update(Sql sql) throws SQLException {
        try (Statement statement = Cancellation.statement(connection)) {
            return statement.executeLargeUpdate(sql.toString());
        }
    }
}
