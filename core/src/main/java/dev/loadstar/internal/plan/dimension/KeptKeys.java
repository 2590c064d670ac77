package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;

/** The surrogate keys of members that were removed. A member that comes back has its key again, and the rows that pointed at it. */
public record KeptKeys(SqlContext context, Dimension.Minted dimension) {
    private static final ControlTable KEYS = ControlTable.KEPT_KEYS;
    private static final ControlTable ROLES = ControlTable.KEPT_ROLES;

    /** Whether keys of removed members may be stored: the dimension can remove members, or may have done so before. */
    public static boolean mayExist(Dimension dimension, Map<String, Published> published) {
        Published old = published.get(dimension.tableName());
        return dimension.removesMembers() || (old != null && old.stamp().shifts() > 0);
    }

    /** Keeps a key for each member that loses all of its rows, given a work table of those as {@code _key}. */
    public Step keep(String going) {
        Sql select = shared().sql("""
                select {name}, {key_text}, t._member
                from (select {key}, min({d_surrogate}) as _member from {dimension} d left join {going} g on g._key = {d_surrogate}
                      where {d_surrogate} <> {unknown} group by {key} having count(g._key) = count(*)) t""")
                .with("key_text", keyText("t", shared().keyNames()))
                .with("key", shared().naturalKey("d"))
                .with("going", Sql.table(going));
        return context.insert(KEYS, select);
    }

    /** Notes the rows of another dimension that point at those that go, and puts them on the unknown member. */
    public List<Step> release(Table referrer, Table.ForeignKey role, String going) {
        Sql column = Sql.name(role.column());
        Sql affected = Sql.of("{} in (select g._key from {} g)", column, Sql.table(going));
        Sql noted = shared().sql(
                        "select {name}, {column}, {referrer_name}, {role}, {row} from {referrer} where {affected}")
                .with("column", column)
                .with("referrer_name", context.text(referrer.name()))
                .with("role", context.text(role.column()))
                .with("row", Sql.name(referrer.primaryKey().get(0)))
                .with("referrer", referrer)
                .with("affected", affected);
        return List.of(context.insert(ROLES, noted), DimensionSql.pointAtUnknown(referrer, role, affected));
    }

    /** Points those rows at the members that have come back. */
    public List<Step> reattach(Table referrer, Lookup role) {
        Sql isDue = shared().sql("""
                "table" = {name} and "referrer" = {referrer} and "role" = {role}
                and "member" in (select {d_surrogate} from {dimension} d)""")
                .with("referrer", context.text(referrer.name()))
                .with("role", context.text(role.keyColumn()));
        Sql due = Sql.of(
                "select \"row\" as _row, max(\"member\") as _member from {} where {} group by \"row\"",
                ROLES.table(),
                isDue);
        Sql stillUnknown = shared().sql("{row} = m._row and {role} = {unknown}")
                .with("row", Sql.column("d", referrer.primaryKey().get(0)))
                .with("role", Sql.column("d", role.keyColumn()));
        Step update = context.update(
                referrer.name(), Map.of(role.keyColumn(), Sql.raw("m._member")), Sql.of("({}) m", due), stillUnknown);
        return ifAny(due, List.of(update, context.delete(ROLES.name(), isDue)));
    }

    /** Puts back the members that a relation has rows for, with their columns. */
    public List<Step> restore(Sql rows) {
        List<Sql> values = Lists.map(
                shared().columns(),
                column -> dimension.tracking().columns().contains(column)
                                || !shared().loaded().contains(column)
                        ? shared().firstValue(column, false)
                        : Sql.column("m", column.name()));
        SqlStatement insert = insert(values, Sql.of("{} m", rows), keyText("m", shared().keyNames()));
        return ifAny(kept(), List.of(Step.run(insert)));
    }

    /** Puts back, as inferred, the members that some orphans ask for. */
    public List<Step> infer(KeyCounts orphans) {
        List<Sql> values = shared().inferredValues(orphans.key("o"));
        SqlStatement insert = insert(values, Sql.of("({}) o", orphans.query()), keyText("o", orphans.names()));
        return ifAny(kept(), List.of(new Count.Inferred(dimension.tableName(), insert, false)));
    }

    /** Drops the kept keys of the members that a load has brought back. That is a shift, since orphans may wait for them. */
    public List<Step> settle() {
        Sql isBack = shared().sql(
                        "\"table\" = {name} and \"member\" in (select {d_surrogate} from {dimension} d{real})")
                .with("real", Clauses.onlyIf(dimension.tracking().infers(), " where not d.is_inferred"));
        Sql back = Sql.of("select 1 as n from {} where {}", KEYS.table(), isBack);
        return ifAny(
                back, List.of(Count.Counter.SHIFTED.of(Clauses.countOf(back)), context.delete(KEYS.name(), isBack)));
    }

    /** For a dimension that starts over, or goes. */
    public static List<Step> forget(SqlContext context, String dimension) {
        return List.of(
                context.forget(KEYS, dimension),
                context.forget(ROLES, dimension),
                context.deleteIfAny(ROLES, Sql.of("\"referrer\" = {}", context.text(dimension))));
    }

    private SqlStatement insert(List<Sql> values, Sql rows, Sql keyText) {
        Sql select = shared().sql("""
                select k._member, {values}
                from {rows} join ({kept}) k on k._text = {key_text}
                left join {dimension} d on {d_surrogate} = k._member where {d_surrogate} is null""")
                .with("values", values)
                .with("rows", rows)
                .with("kept", kept())
                .with("key_text", context.textOperand(keyText));
        return SqlStatement.insert(dimension.table(), select);
    }

    private Sql kept() {
        return shared().sql(
                        "select {key} as _text, min(k.\"member\") as _member from {keys} k where k.\"table\" = {name} group by 1")
                .with("key", context.textOperand(Sql.column("k", "key")))
                .with("keys", KEYS.table());
    }

    private List<Step> ifAny(Sql rows, List<Step> steps) {
        return mayExist(dimension, context.published()) ? List.of(Step.ifAny(Clauses.countOf(rows), steps)) : List.of();
    }

    private Sql keyText(String relation, List<String> columns) {
        return new KeyText(context, dimension).of(relation, columns);
    }

    private DimensionSql shared() {
        return new DimensionSql(context, dimension);
    }
}
