package dev.loadstar.backend.postgres;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/** The partitions of the facts in a connection's schema. */
record Partitions(Connection connection) {
    static final String LOCK_NOT_AVAILABLE = "55P03";

    /** A fact never gets more than this. Each takes a lock for itself and for each index, of which a server has some 6,400. */
    static final int MOST = 12;

    static final String OURS = """
            from pg_inherits i
            join pg_class part on part.oid = i.inhrelid
            join pg_class fact on fact.oid = i.inhparent
            join pg_namespace n on n.oid = part.relnamespace
            where n.nspname = current_schema() and part.relkind = 'r' and part.relname ~ '^loadstar_part_[0-9]+_[0-9]+$'
            """;

    /**
     * One of them.
     *
     * @param run the first of the runs whose rows it takes; empty if it takes those of every run
     */
    record Partition(String name, OptionalLong run, long bytes) {
        boolean takesEveryRun() {
            return run.isEmpty();
        }
    }

    /** A query for the same columns of several partitions. */
    static Sql union(List<String> partitions, List<Sql> columns) {
        return Sql.join(
                " union all ",
                Lists.map(partitions, name -> Sql.of("select {} from {}", Sql.list(columns), Sql.name(name))));
    }

    /** A name that no other fact has, for the partition that a run makes. */
    String name(String fact, String run) throws SQLException {
        List<String> id = Statements.texts(connection, "select cast(cast(? as regclass) as oid)", Sql.quote(fact));
        return "loadstar_part_" + id.get(0) + "_" + run;
    }

    /** Whether the fact is from an earlier release, whose partitions each list their runs. */
    boolean listsRuns(String fact) throws SQLException {
        return Statements.any(
                connection,
                "select 1 from pg_partitioned_table where partrelid = cast(? as regclass) and partstrat = 'l'",
                Sql.quote(fact));
    }

    /** Makes a table the partition of some runs, which are in order and have no other partition's between them. */
    void attach(String fact, String part, List<Long> runs) throws SQLException {
        Sql bounds = listsRuns(fact)
                ? Sql.of("in ({})", Sql.list(Lists.map(runs, Sql::number)))
                : Sql.of("from ({}) to ({})", Sql.number(runs.get(0)), Sql.number(runs.get(runs.size() - 1) + 1));
        Statements.update(
                connection,
                Sql.of("alter table {fact} attach partition {part} for values {bounds}")
                        .with("fact", Sql.table(fact))
                        .with("part", Sql.name(part))
                        .with("bounds", bounds));
    }

    /** A fact's partitions, oldest first. */
    List<Partition> of(String fact) throws SQLException {
        String query =
                "select part.relname, coalesce(substring(pg_get_expr(part.relpartbound, 0) from '[0-9]+'), ''), pg_relation_size(part.oid) "
                        + OURS + "and fact.relname = ? order by part.oid";
        return Lists.map(
                Statements.rows(connection, query, fact),
                row -> new Partition(
                        row.get(0),
                        row.get(1).isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(row.get(1))),
                        Long.parseLong(row.get(2))));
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
}
