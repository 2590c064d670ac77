package dev.loadstar.internal.plan.bridge;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

/** Finds the rows of a dimension whose place in its hierarchy has changed. */
record Moves(SqlContext context, Hierarchy hierarchy, WorkTables tables) {
    /** The holes that name the dimension, its key under each alias, and the bridge. */
    Sql sql(String template) {
        Sql sql = new DimensionSql(context, hierarchy.dimension())
                .sql(template)
                .withAny("bridge", Sql.table(hierarchy.tableName()));
        for (String alias : List.of("b", "c", "p", "t")) {
            sql = sql.withAny(
                    alias + "_surrogate",
                    Sql.column(alias, hierarchy.dimension().keyColumn()));
        }
        return sql;
    }

    /** A work table of the keys of the rows that a change has touched, gone or not. */
    String touchedBy(TableChange change) {
        List<Sql> keys = Lists.map(
                Lists.concat(change.added(), change.removed()),
                rows -> sql("select {t_surrogate} as _key from {rows} t").with("rows", rows));
        return tables.create(
                Sql.of("select distinct k._key from ({}) k", Sql.join("\nunion all ", keys)), Amendment.KEY);
    }

    /** The rows d that may have moved: those that were touched and their children, or else all. */
    Sql suspects(Optional<String> touched) {
        return touched.map(keys -> tables.create(sql("""
                        select k._key from {keys} k
                        union select {b_surrogate} from {keys} k join {bridge} b on b.ancestor_key = k._key and b.distance = 1""").with("keys", Sql.table(keys)), Amendment.KEY))
                .map(keys -> sql("{keys} k join {dimension} d on {d_surrogate} = k._key")
                        .with("keys", Sql.table(keys)))
                .orElse(sql("{dimension} d"));
    }

    /** Fails or warns if a member names a parent that is none. */
    Step orphansAmong(Sql suspects) {
        Dimension.Minted dimension = hierarchy.dimension();
        List<Sql> parent = Clauses.columns("d", Lists.map(dimension.parent(), Column::name));
        Sql orphans =
                sql("from {suspects} left join {dimension} p on {is_parent} where {d_surrogate} <> {unknown} and {p_surrogate} is null and not ({is_root}){is_current}")
                        .with("is_current", Clauses.onlyIf(hasHistory(), " and d.is_current"))
                        .with("suspects", suspects)
                        .with("is_parent", isParent())
                        .with("is_root", Clauses.anyNull(parent));
        List<Sql> values = Lists.concat(Clauses.columns("d", dimension.table().naturalKey()), parent);
        boolean fails = hierarchy.missing() == Missing.FAIL;
        return Offenders.rows(orphans, values, shown(), context.ascending(values))
                .failOrWarn(
                        fails,
                        dimension.tableName() + ": `parent` names no member in",
                        "row",
                        fails
                                ? "Mend the data, or write `parent: {by: ..., missing: unknown}` to make these members roots."
                                : "These members are roots until their parents arrive.");
    }

    /** A member's key and its parent's, for a message. */
    List<Column> shown() {
        List<Column> parent = hierarchy.dimension().parent();
        List<Column> key = hierarchy.dimension().naturalKey();
        return Lists.concat(
                key,
                Lists.generate(
                        key.size(),
                        i -> new Column(
                                Hierarchy.PARENT + "." + key.get(i).name(),
                                parent.get(i).type())));
    }

    /** A work table of those among them that are new, or have another parent or current version, each with its parent's key. */
    String among(Sql suspects) {
        return tables.create(
                sql("""
                select {d_surrogate} as _key, coalesce({p_surrogate}, {unknown}) as _parent
                from {suspects} left join {dimension} p on {is_parent}{current_version}
                left join {bridge} b on {b_surrogate} = {d_surrogate} and b.distance = 0
                where d.parent_key is null or d.parent_key <> coalesce({p_surrogate}, {unknown})
                   or ({d_surrogate} <> {unknown} and (b.ancestor_key is null or b.ancestor_key <> {itself}))""")
                        .with("suspects", suspects)
                        .with("is_parent", isParent())
                        .with("current_version", currentVersion())
                        .with("itself", itself()),
                Amendment.KEY);
    }

    /** What follows a FROM with the rows d, for {@link #itself}. */
    Sql currentVersion() {
        return hasHistory()
                ? sql("\nleft join {dimension} c on {same} and c.is_current")
                        .with(
                                "same",
                                Clauses.equal(
                                        "c", "d", hierarchy.dimension().table().naturalKey()))
                : Sql.EMPTY;
    }

    /** The key that the row d has as an ancestor. */
    Sql itself() {
        return sql(hasHistory() ? "coalesce({c_surrogate}, {d_surrogate})" : "{d_surrogate}");
    }

    private Sql isParent() {
        Dimension.Minted dimension = hierarchy.dimension();
        List<Column> key = dimension.naturalKey();
        List<Sql> probes = Lists.generate(key.size(), i -> {
            Column part = dimension.parent().get(i);
            return context.render(Expressions.asKey(
                            new Reference("d", part.name(), part.type()),
                            key.get(i).type())
                    .orElseThrow());
        });
        return sql("{same} and {d_surrogate} <> {unknown}{is_current}")
                .with("same", new DimensionSql(context, dimension).isMember("p", probes))
                .with("is_current", Clauses.onlyIf(hasHistory(), " and p.is_current"));
    }

    private boolean hasHistory() {
        return hierarchy.dimension().tracking().history().isPresent();
    }
}
