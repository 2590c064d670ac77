package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Sql;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Lookup;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** One role's join from a fact's rows to a dimension. The natural key is unique, so it cannot multiply a row. */
record LookupSql(Writer writer, RowPipeline rows, Lookup lookup, String alias) {
    private static final int MOST_KEYS_SHOWN = 10;

    Sql join() {
        List<Sql> key = Clauses.columns(alias, lookup.dimension().table().naturalKey());
        Sql condition =
                Clauses.equal(key, lookup.probes().stream().map(rows::ifKept).toList());
        return Sql.of(
                "\nleft join {} {} on {}", Sql.table(lookup.dimension().table().name()), Sql.name(alias), condition);
    }

    Sql key() {
        return Sql.of("coalesce({}, {})", memberKey(), Sql.number(Dimension.UNKNOWN));
    }

    /** Whether the row has no member, nor a NULL that means the unknown one. */
    Sql isOrphan() {
        return Sql.of("({} is null and not ({}))", memberKey(), Clauses.anyNull(by()));
    }

    /** The orphans' keys, each with its number of rows, among the rows that meet a condition. */
    Sql orphanKeys(Sql joins, Sql condition) {
        List<String> names = Clauses.numbered("k", lookup.by().size());
        Sql keys = Sql.list(Clauses.columns("t", names));
        return Sql.of(
                "select {}, count(*) as _copies\nfrom (select {} from {}{}\nwhere {} and {}) t\ngroup by {}",
                keys,
                Clauses.aliased(by(), names),
                rows.from(),
                joins,
                condition,
                isOrphan(),
                keys);
    }

    Step refuseOrphans(String table, Sql joins, Sql condition) {
        Sql keys = orphanKeys(joins, condition);
        List<Column> columns = Clauses.concat(
                lookup.by().stream()
                        .map(part -> new Column(part.written(), part.value().type()))
                        .toList(),
                List.of(new Column("rows", Type.INTEGER)));
        Sql examples = Sql.of(
                "select * from ({}) o order by o._copies desc, {} limit {}",
                keys,
                Sql.list(Clauses.columns("o", Clauses.numbered("k", lookup.by().size()))),
                Sql.number(MOST_KEYS_SHOWN));
        String mend = lookup.dimension() instanceof Dimension.Calendar calendar
                ? "The calendar takes " + calendar.first() + " to " + calendar.last()
                        + ". Set its `from` and `to`, filter these rows out with `rules`"
                : "Add the members to the dimension's source";
        return new Step.Find(
                        Sql.of("select cast(sum(o._copies) as bigint) from ({}) o", keys),
                        table + ": the role '" + lookup.role() + "' finds no member of "
                                + lookup.dimension().table().name() + " for",
                        "row",
                        Examples.of(examples, columns),
                        mend
                                + ", or give the role `missing: unknown` (the rows load on key -1) or `missing: reject` (they go to loadstar_rejects).",
                        Optional.of(Fault.DATA))
                .testing(
                        table,
                        Verdict.Kind.LOOKUP,
                        "the role '" + lookup.role() + "' finds its member in "
                                + lookup.dimension().table().name());
    }

    boolean growsCalendar() {
        return lookup.dimension() instanceof Dimension.Calendar calendar && calendar.grows();
    }

    /** Makes a calendar without bounds cover the role's dates, in the rows that meet a condition. */
    List<Step> growCalendar(Sql joins, Sql condition) {
        if (lookup.dimension() instanceof Dimension.Calendar calendar && calendar.grows()) {
            return new CalendarSteps(writer, calendar)
                    .cover(List.of(
                            Sql.of("select {} as day from {}{} where {}", by().get(0), rows.from(), joins, condition)));
        }
        return List.of();
    }

    private List<Sql> by() {
        return lookup.by().stream().map(part -> rows.ifKept(part.value())).toList();
    }

    private Sql memberKey() {
        return Sql.column(alias, lookup.dimension().keyColumn());
    }
}
