package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What logical replication needs of a warehouse's tables. A server that publishes none of them sees no change. */
record Replication(Connection connection) {
    /** Publications of whole schemas came with this version. */
    private static final int SCHEMA_PUBLICATIONS = 15;

    /** The table c, its fact or one of its partitions is in a publication. */
    private static final String IS_PUBLISHED = """
            (exists (select from pg_publication where puballtables)
              or exists (select from pg_publication_rel p where p.prrelid = c.oid
                or p.prrelid in (select inhparent from pg_inherits where inhrelid = c.oid)
                or p.prrelid in (select inhrelid from pg_inherits where inhparent = c.oid))""";

    private static final String TABLES = """
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = current_schema() and c.relkind in ('r', 'p') and c.relpersistence = 'p' and\s""";

    private static final String LACKS_IDENTITY =
            " and c.relreplident = 'd' and not exists (select from pg_index where indrelid = c.oid and indisprimary)";

    boolean publishes(String table) throws SQLException {
        return !published(" and c.relname = ?", table).isEmpty();
    }

    /** A published table refuses deletes unless its rows can be told apart, and ours may have no key. */
    void identifyRows(String table) throws SQLException {
        identifyRows(published(LACKS_IDENTITY + " and c.relname = ?", table));
    }

    /** The same for the tables that were there before they were published. */
    void identifyAllRows() throws SQLException {
        if (isUnused()) {
            return;
        }
        StringBuilder ours = new StringBuilder(" and (starts_with(c.relname, 'loadstar_')");
        for (String list : Statements.texts(
                connection,
                "select name from unnest(array['loadstar_tables', 'loadstar_derived']) name where to_regclass(name) is not null")) {
            ours.append(" or c.relname in (select name from ").append(list).append(')');
        }
        identifyRows(published(LACKS_IDENTITY + ours + ")"));
    }

    /** Every table of a scratch warehouse would be published, and a subscriber stops at the first that it lacks. */
    void refuseScratch(String place) throws SQLException {
        List<String> publications =
                Statements.texts(connection, "select pubname from pg_publication where puballtables");
        if (!publications.isEmpty()) {
            throw Fault.MODEL.failure(
                    "This command works in a scratch schema, and the publication '" + publications.get(0) + "' of "
                            + place
                            + " would send its tables to subscribers, which lack them. Name another database in --url.");
        }
    }

    private boolean isUnused() throws SQLException {
        return !Statements.any(connection, "select 1 from pg_publication limit 1");
    }

    private void identifyRows(List<String> tables) throws SQLException {
        for (String table : tables) {
            Statements.execute(connection, "alter table " + Sql.quote(table) + " replica identity full");
        }
    }

    private List<String> published(String condition, String... parameters) throws SQLException {
        if (isUnused()) {
            return List.of();
        }
        String bySchema = connection.getMetaData().getDatabaseMajorVersion() >= SCHEMA_PUBLICATIONS
                ? " or n.oid in (select pnnspid from pg_publication_namespace))"
                : ")";
        return Statements.texts(
                connection, "select c.relname " + TABLES + IS_PUBLISHED + bySchema + condition, parameters);
    }
}
