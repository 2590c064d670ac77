package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.KeyText;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The surrogate keys of members that were removed. A member that comes back has its key again, and the rows that pointed at it. */
public record KeptKeys(SqlContext writer, Dimension.Minted dimension) {
    /** Every removal is a shift, so most dimensions need not look. */
    public static boolean mayExist(Dimension dimension, Map<String, Published> published) {
        return dimension.removesMembers()
                || Optional.ofNullable(published.get(dimension.table().name()))
                        .filter(old -> old.stamp().shifts() > 0)
                        .isPresent();
    }

    /** Keeps a key for each member that loses all of its rows, given a work table of those as {@code _key}. */
    public Step keep(String going) {
        Sql key = Sql.list(shared().naturalKey("d"));
        return Step.run(SqlStatement.insert(Sql.of(
                """
                insert into {} ({})
                select {}, {}, t._member
                from (select {}, min({}) as _member from {} d left join {} g on g._key = {}
                      where {} <> {} group by {} having count(g._key) = count(*)) t""",
                ControlTable.KEPT_KEYS.table(),
                ControlTable.KEPT_KEYS.columnNames(),
                name(),
                new KeyText(writer, dimension).of("t"),
                key,
                surrogate(),
                table(),
                Sql.table(going),
                surrogate(),
                surrogate(),
                Sql.number(Dimension.UNKNOWN),
                key)));
    }

    /** Notes the rows of another dimension that point at those that go, and puts them on the unknown member. */
    public List<Step> release(Table referrer, Table.ForeignKey role, String going) {
        Sql column = Sql.name(role.column());
        Sql affected = Sql.of("{} in (select g._key from {} g)", column, Sql.table(going));
        return List.of(
                Step.run(SqlStatement.insert(Sql.of(
                        "insert into {} ({})\nselect {}, {}, {}, {}, {} from {} where {}",
                        ControlTable.KEPT_ROLES.table(),
                        ControlTable.KEPT_ROLES.columnNames(),
                        name(),
                        column,
                        writer.text(referrer.name()),
                        writer.text(role.column()),
                        Sql.name(referrer.primaryKey().get(0)),
                        Sql.table(referrer.name()),
                        affected))),
                Step.run(SqlStatement.update(Sql.of(
                        "update {} set {} = {} where {}",
                        Sql.table(referrer.name()),
                        column,
                        Sql.number(Dimension.UNKNOWN),
                        affected))));
    }

    /** Points those rows at the members that have come back. */
    public List<Step> reattach(Table referrer, Lookup role) {
        Sql isDue = Sql.of(
                "\"table\" = {} and \"referrer\" = {} and \"role\" = {} and \"member\" in (select {} from {} d)",
                name(),
                writer.text(referrer.name()),
                writer.text(role.keyColumn()),
                surrogate(),
                table());
        Sql due = Sql.of(
                "select \"row\" as _row, max(\"member\") as _member from {} where {} group by \"row\"",
                ControlTable.KEPT_ROLES.table(),
                isDue);
        Step update = writer.update(
                referrer,
                Map.of(role.keyColumn(), Sql.raw("m._member")),
                Sql.of("({}) m", due),
                Sql.of(
                        "{} = m._row and {} = {}",
                        Sql.column("d", referrer.primaryKey().get(0)),
                        Sql.column("d", role.keyColumn()),
                        Sql.number(Dimension.UNKNOWN)));
        return ifAny(due, List.of(update, delete(ControlTable.KEPT_ROLES, isDue)));
    }

    /** Puts back the members that a relation m has rows for, with their columns. */
    public List<Step> restore(Sql rows) {
        List<Sql> values = dimension.table().columns().stream()
                .skip(1)
                .map(column -> dimension.upkeep().columns().contains(column)
                        ? shared().firstValue(column, false)
                        : Sql.column("m", column.name()))
                .toList();
        return ifAny(
                kept(),
                List.of(Step.run(insert(values, Sql.of("{} m", rows), new KeyText(writer, dimension).of("m")))));
    }

    /** Puts back, as inferred, the members that some orphans ask for. */
    List<Step> infer(KeyCounts orphans) {
        Sql key = new KeyText(writer, dimension).of("o", Clauses.numbered("k", orphans.width()));
        SqlStatement insert = insert(shared().inferredValues("o"), Sql.of("({}) o", orphans.query()), key);
        return ifAny(kept(), List.of(new Count.Inferred(dimension.table().name(), insert, false)));
    }

    /** Once a load has written its members: those that are back need no kept key, and orphans may have waited for them. */
    public List<Step> settle() {
        Sql isBack = Sql.of(
                "\"table\" = {} and \"member\" in (select {} from {} d{})",
                name(),
                surrogate(),
                table(),
                Sql.raw(dimension.upkeep().infers() ? " where not d.is_inferred" : ""));
        Sql back = Sql.of("select 1 as n from {} where {}", ControlTable.KEPT_KEYS.table(), isBack);
        return ifAny(
                back, List.of(Count.Counter.SHIFTED.of(Clauses.countOf(back)), delete(ControlTable.KEPT_KEYS, isBack)));
    }

    /** For a dimension that starts over, or goes. */
    public static List<Step> forget(SqlContext writer, String dimension) {
        return List.of(
                writer.forget(ControlTable.KEPT_KEYS, dimension),
                writer.forget(ControlTable.KEPT_ROLES, dimension),
                writer.delete(ControlTable.KEPT_ROLES, Sql.of("\"referrer\" = {}", writer.text(dimension))));
    }

    private SqlStatement insert(List<Sql> values, Sql rows, Sql key) {
        return SqlStatement.insert(Sql.of(
                """
                insert into {} ({})
                select k._member, {}
                from {} join ({}) k on k._text = {}
                left join {} d on {} = k._member where {} is null""",
                table(),
                Sql.names(dimension.table().columnNames()),
                Sql.list(values),
                rows,
                kept(),
                writer.dialect().inListOperand(key, Type.TEXT),
                table(),
                surrogate(),
                surrogate()));
    }

    private Sql kept() {
        return Sql.of(
                "select {} as _text, min(k.\"member\") as _member from {} k where k.\"table\" = {} group by 1",
                writer.dialect().inListOperand(Sql.column("k", "key"), Type.TEXT),
                ControlTable.KEPT_KEYS.table(),
                name());
    }

    private List<Step> ifAny(Sql rows, List<Step> steps) {
        return mayExist(dimension, writer.published()) ? List.of(Step.ifAny(Clauses.countOf(rows), steps)) : List.of();
    }

    private Step delete(ControlTable table, Sql condition) {
        return Step.run(writer.dialect().delete(table.name(), condition));
    }

    private DimensionSql shared() {
        return new DimensionSql(writer, dimension);
    }

    private Sql name() {
        return writer.text(dimension.table().name());
    }

    private Sql table() {
        return Sql.table(dimension.table().name());
    }

    private Sql surrogate() {
        return Sql.column("d", dimension.keyColumn());
    }
}
