package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;

/**
 * For each key and moment that a role looks up, the start of the version that was in force. It takes one sort, where
 * a join by ranges would try every version of the member for every row.
 *
 * @param name that of its work table
 */
record VersionStarts(SqlContext context, Dimension dimension, String name) {
    private static final Column MOMENT = new Column("_moment", Type.TIMESTAMP);

    /** Takes the FROM and WHERE of the rows that are looked up. */
    List<Step> prepare(List<Sql> probes, Sql moment, Sql rows) {
        DimensionSql shared = new DimensionSql(context, dimension);
        String moments = name + "_sought";
        List<String> key = Clauses.keyNames(probes.size());
        Sql sought = Sql.of("select distinct {} {}", stored(Lists.concat(probes, List.of(moment)), columns()), rows);
        Sql starts = shared.sql("""
        select {columns}
        from (select t.*, first_value(t._moment) over (partition by {t_key}, t._version order by t._is_sought) as _start
              from (select t.*, sum(1 - t._is_sought) over (partition by {t_key} order by t._moment, t._is_sought
                                                            rows unbounded preceding) as _version
                    from (select {t_key}, t._moment, 1 as _is_sought from {moments} t
                          union all
                          select {d_key}, d.valid_from, 0
                          from (select distinct {t_key} from {moments} t) t join {dimension} d on {is_member}
                          where d.valid_from < d.valid_to) t) t) t
        where t._is_sought = 1 and t._version > 0""")
                .with(
                        "columns",
                        stored(
                                Clauses.columns("t", Lists.concat(key, List.of(MOMENT.name(), "_start"))),
                                Lists.concat(columns(), List.of(new Column("_start", Type.TIMESTAMP)))))
                .with("t_key", Clauses.columns("t", key))
                .with("d_key", shared.naturalKey("d"))
                .with("moments", Sql.table(moments))
                .with("is_member", shared.isMember("d", Clauses.columns("t", key)))
                .renaming(context.shortcuts().excerpts());
        return Lists.concat(
                context.createWork(moments, sought),
                context.createWork(name, starts, columns()),
                List.of(context.dropWork(moments)));
    }

    Sql join(String alias, List<Sql> probes, Sql moment) {
        return Sql.of("\nleft join {starts} {alias} on {same}")
                .with("starts", Sql.table(name))
                .with("alias", Sql.name(alias))
                .with(
                        "same",
                        Clauses.equal(
                                Clauses.columns(alias, Lists.map(columns(), Column::name)),
                                Lists.concat(probes, List.of(moment))));
    }

    /** A member that was inferred since has only its first version. */
    Sql start(String alias) {
        return Sql.of("coalesce({}, {})", Sql.column(alias, "_start"), context.timestamp(Tracking.History.BEGINNING));
    }

    private List<Column> columns() {
        return Lists.concat(Clauses.keyColumns(dimension.naturalKey()), List.of(MOMENT));
    }

    private Sql stored(List<Sql> values, List<Column> columns) {
        return Clauses.aliased(
                Lists.generate(
                        values.size(),
                        i -> context.dialect()
                                .workColumn(values.get(i), columns.get(i).type())),
                Lists.map(columns, Column::name));
    }
}
