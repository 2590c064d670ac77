package dev.loadstar.backend.postgres;

import dev.loadstar.spi.backend.Statements;
import dev.loadstar.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The partitions of the facts in a connection's schema. Each is named for the run that it holds. */
final class Partitions {
    static final String LOCK_NOT_AVAILABLE = "55P03";

    private static final String PREFIX = "loadstar_part_";

    private static final String OURS = """
            from pg_inherits i
            join pg_class part on part.oid = i.inhrelid
            join pg_class fact on fact.oid = i.inhparent
            join pg_namespace n on n.oid = part.relnamespace
            where n.nspname = current_schema() and part.relkind = 'r' and part.relname ~ '^loadstar_part_[0-9]+_[0-9]+$'
            """;

    /**
     * Rows leave a fact only in a transaction that attaches a partition to it. So once every snapshot, a standby's too,
     * is younger than the last attachment, what is empty now is empty for everyone. Autovacuum has no user.
     */
    private static final String SETTLED = """
            and not exists (
                select from pg_stat_activity reader, pg_inherits attached
                where attached.inhparent = fact.oid
                  and reader.pid <> pg_backend_pid() and reader.usesysid is not null
                  and coalesce(reader.datname, current_database()) = current_database()
                  and age(reader.backend_xmin) >= age(attached.xmin))
            """;

    private final Connection connection;

    Partitions(Connection connection) {
        this.connection = connection;
    }

    /** A name that no other fact and no other run has. */
    String name(String fact, long run) throws SQLException {
        List<String> id = Statements.texts(connection, "select cast(cast(? as regclass) as oid)", Sql.quote(fact));
        return PREFIX + id.get(0) + "_" + run;
    }

    static long run(String partition) {
        return Long.parseLong(partition.substring(partition.lastIndexOf('_') + 1));
    }

    /** A fact's partitions, oldest first. */
    List<String> of(String fact) throws SQLException {
        return Statements.texts(connection, "select part.relname " + OURS + "and fact.relname = ?", fact).stream()
                .sorted(Comparator.comparingLong(Partitions::run))
                .toList();
    }

    /** Indexes every partition's references to a dimension. */
    void indexReferencesTo(String dimension) throws SQLException {
        List<String> indexes = Statements.texts(connection, """
                select format('create index if not exists %I on %I (%I)', part.relname || '_' || a.attnum, part.relname, a.attname)
                from (select part.oid, part.relname\s""" + OURS + """
                ) part
                join pg_constraint k on k.conrelid = part.oid and k.confrelid = cast(? as regclass)
                join pg_attribute a on a.attrelid = part.oid and a.attnum = k.conkey[1]""", Sql.quote(dimension));
        Statements.execute(connection, indexes.toArray(String[]::new));
    }

    /** Drops what earlier builds emptied, each fact's in a short transaction. A fact that is in use keeps its own. */
    void dropUnneeded() throws SQLException {
        try {
            for (String fact : Statements.texts(connection, "select distinct fact.relname " + OURS + SETTLED)) {
                dropEmpty(fact);
            }
        } finally {
            connection.rollback();
        }
    }

    private void dropEmpty(String fact) throws SQLException {
        try {
            // Waiting for the lock would make every new reader wait behind it.
            Statements.execute(connection, "set local lock_timeout = '1ms'", "set local synchronous_commit = off");
            List<String> all = of(fact);
            List<String> empty = new ArrayList<>();
            for (String partition : all.subList(0, all.size() - 1)) {
                if (Statements.texts(connection, "select 1 from " + Sql.quote(partition) + " limit 1")
                        .isEmpty()) {
                    empty.add(partition);
                }
            }
            if (!empty.isEmpty()) {
                Statements.execute(
                        connection,
                        "lock table only " + Sql.quote(fact) + " in access exclusive mode nowait",
                        "drop table " + Sql.names(empty));
            }
            connection.commit();
        } catch (SQLException e) {
            connection.rollback();
            // Class 2B: someone has made a view of a partition.
            if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState()) && !"2BP01".equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
