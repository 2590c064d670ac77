package dev.loadstar.backend.postgres;

import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Leaves the planner fresh statistics on the tables that a publication has changed. */
record Statistics(Connection connection) {
    /** As many rows as ANALYZE samples by default. */
    private static final int SAMPLE = 30_000;

    /**
     * The star's tables and partitions that this transaction wrote to, and has not analyzed since they last grew. A
     * dimension is analyzed as it loads, and gets its inferred members after that. A large one is left alone
     * unless about a tenth of it has changed.
     */
    private static final String CHANGED = """
            select c.relname, coalesce(fact.relname, ''), x.n_tup_ins + x.n_tup_upd + x.n_tup_del
            from pg_stat_xact_user_tables x join pg_class c on c.oid = x.relid
            left join pg_inherits i on i.inhrelid = c.oid and starts_with(c.relname, 'loadstar_part_')
            left join pg_class fact on fact.oid = i.inhparent
            where x.schemaname = current_schema() and x.n_tup_ins + x.n_tup_upd + x.n_tup_del > 0
              and (x.n_tup_ins + x.n_tup_upd + x.n_tup_del) * 10 >= c.reltuples - %d
              and c.relname ~ ?
              and (coalesce(pg_stat_get_last_analyze_time(c.oid) < now(), true)
                or pg_relation_size(c.oid) > c.relpages * cast(current_setting('block_size') as bigint))""".formatted(SAMPLE);

    private static final String ANALYZED =
            "^(" + TableNames.dimension("") + "|" + TableNames.mart("") + "|loadstar_part_|loadstar_observations$)";

    /** The rows of a fact when it was last analyzed, and those that its partitions have now. */
    private static final String SIZES = """
            select cast(fact.reltuples as bigint), cast(sum(greatest(part.reltuples, 0)) as bigint)\s""" + Partitions.OURS + "and fact.relname = ? group by 1";

    void refresh() throws SQLException {
        Map<String, List<String>> partitions = new TreeMap<>();
        Map<String, Long> written = new HashMap<>();
        for (List<String> table : Statements.rows(connection, CHANGED, ANALYZED)) {
            if (table.get(1).isEmpty()) {
                analyze(List.of(table.get(0)));
            } else {
                partitions
                        .computeIfAbsent(table.get(1), any -> new ArrayList<>())
                        .add(table.get(0));
                written.merge(table.get(1), Long.valueOf(table.get(2)), Long::sum);
            }
        }
        for (Map.Entry<String, List<String>> fact : partitions.entrySet()) {
            analyze(
                    isStale(fact.getKey(), written.getOrDefault(fact.getKey(), 0L))
                            ? List.of(fact.getKey())
                            : fact.getValue());
        }
    }

    /** The server never analyzes a partitioned table by itself. That samples every partition, so a large one waits until a tenth has changed. */
    private boolean isStale(String fact, long written) throws SQLException {
        List<String> sizes = Statements.rows(connection, SIZES, fact).get(0);
        long then = Long.parseLong(sizes.get(0));
        return then <= SAMPLE || (Math.abs(Long.parseLong(sizes.get(1)) - then) + written) * 10 >= then;
    }

    private void analyze(List<String> tables) throws SQLException {
        Statements.execute(connection, "analyze " + Sql.names(tables));
    }
}
