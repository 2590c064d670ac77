package dev.loadstar.backend.postgres;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Makes a table that has a query's rows and can be attached to a fact as the partition of one run. */
record PartitionFill(Connection connection, Table fact, String part, long run) {
    /** A name, a type, a collation clause, and whether it refuses NULL. */
    private static final String COLUMNS = """
            select a.attname, format_type(a.atttypid, a.atttypmod),
                   case when a.attcollation = 0 then '' else ' collate ' || cast(cast(a.attcollation as regcollation) as text) end,
                   cast(a.attnotnull as text)
            from pg_attribute a
            where a.attrelid = cast(? as regclass) and a.attnum > 0 and not a.attisdropped
            order by a.attnum""";

    private record Attribute(String name, String type, String collation, boolean required) {
        Sql typed() {
            return Sql.raw(
                    "cast(" + Sql.column("loaded", name) + " as " + type + ")" + collation + " as " + Sql.quote(name));
        }
    }

    /** Gives the number of rows. The query has the fact's columns, in the model's order. */
    long from(Sql select) throws SQLException {
        List<Attribute> attributes = attributes();
        // With this check in place, attaching the table needs no scan.
        Sql ofThisRun = Sql.of("check ({column} is not null and {column} = {run})")
                .with("column", Table.RUN)
                .with("run", run);
        if (attributes.size() != fact.columns().size() || hasChecks()) {
            onPart(Sql.of("create table {part} (like {fact} including constraints including generated, {check})")
                    .with("fact", fact)
                    .with("check", ofThisRun));
            return onPart(Sql.of("insert into {part} ({columns})\n{select}")
                    .with("columns", Sql.names(fact.columnNames()))
                    .with("select", select));
        }
        // Only CREATE TABLE AS can use a parallel plan, and the default cost of handing a row over would prevent one.
        Statements.execute(connection, "set local parallel_tuple_cost = 0.005");
        long rows = onPart(Sql.of("create table {part} as\nselect {typed}\nfrom ({select}) loaded ({columns})")
                .with("typed", Lists.map(attributes, Attribute::typed))
                .with("select", select)
                .with("columns", Sql.names(fact.columnNames())));
        Statements.execute(connection, "set local parallel_tuple_cost to default");
        Stream<Sql> required = attributes.stream()
                .filter(Attribute::required)
                .map(column -> Sql.of("alter {} set not null", Sql.name(column.name())));
        onPart(Sql.of("alter table {part} {actions}")
                .with(
                        "actions",
                        Stream.concat(required, Stream.of(Sql.of("add {}", ofThisRun)))
                                .toList()));
        return rows;
    }

    private long onPart(Sql statement) throws SQLException {
        return Statements.update(connection, statement.with("part", Sql.name(part)));
    }

    /** A partition must have the checks and columns that a user has added to the fact, which only LIKE copies. */
    private boolean hasChecks() throws SQLException {
        return Statements.any(
                connection,
                "select 1 from pg_constraint where conrelid = cast(? as regclass) and contype = 'c'",
                Sql.quote(fact.name()));
    }

    private List<Attribute> attributes() throws SQLException {
        return Lists.map(
                Statements.rows(connection, COLUMNS, Sql.quote(fact.name())),
                row -> new Attribute(row.get(0), row.get(1), row.get(2), Boolean.parseBoolean(row.get(3))));
    }
}
