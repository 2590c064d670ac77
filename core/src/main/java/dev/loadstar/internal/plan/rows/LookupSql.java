package dev.loadstar.internal.plan.rows;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One role's join from rows to a dimension. The natural key is unique, so it cannot multiply a row. */
record LookupSql(SqlContext writer, Candidates rows, Lookup lookup, String alias) {
    Sql join() {
        Dimension dimension = lookup.dimension();
        List<Sql> probes = lookup.probes().stream().map(rows.gates()::guard).toList();
        List<Sql> conditions = new ArrayList<>(List.of(new DimensionSql(writer, dimension).isMember(alias, probes)));
        String exact = alias + "_exact";
        Optional<Sql> byInstant = lookup.at()
                .map(Formula::value)
                .flatMap(moment -> Instants.attached(moment)
                        .flatMap(end -> new RepeatedHour(writer, dimension)
                                .join(
                                        exact,
                                        new DimensionSql(writer, dimension).isMember(exact, probes),
                                        rows.gates().guard(moment),
                                        rows.gates().guard(end))));
        lookup.at()
                .map(moment -> rows.gates().guard(RepeatedHour.onTheClock(moment.value())))
                .map(moment -> byInstant.isPresent()
                        ? Sql.of("coalesce({}, {})", Sql.column(exact, Table.VALID_FROM.name()), moment)
                        : moment)
                .ifPresent(moment -> conditions.add(Sql.of(
                        "{} <= {} and {} < {}",
                        Sql.column(alias, Table.VALID_FROM.name()),
                        moment,
                        moment,
                        Sql.column(alias, Table.VALID_TO.name()))));
        for (int i = 0; dimension.junk() && i < probes.size(); i++) {
            // A value that has no equal in the key's type is not the member whose value is NULL.
            if (!lookup.probes().get(i).equals(lookup.by().get(i).value())) {
                conditions.add(Sql.of("({} is null) = ({} is null)", probes.get(i), by().get(i)));
            }
        }
        return Sql.of(
                "{}\nleft join {} {} on {}",
                byInstant.orElse(Sql.EMPTY),
                Sql.table(dimension.table().name()),
                Sql.name(alias),
                Clauses.all(conditions));
    }

    Sql key() {
        return Sql.of("coalesce({}, {})", memberKey(), Sql.number(Dimension.UNKNOWN));
    }

    /** Whether the row has no member, nor a NULL that means the unknown one. */
    Sql isOrphan() {
        return lookup.dimension().junk()
                ? Sql.of("({} is null)", memberKey())
                : Sql.of("({} is null and not ({}))", memberKey(), Clauses.anyNull(by()));
    }

    /** The orphans' keys among the rows that meet a condition. */
    KeyCounts orphanKeys(Sql joins, Sql condition) {
        return KeyCounts.of(by(), Sql.of("{}{}\nwhere {} and {}", rows.from(), joins, condition, isOrphan()));
    }

    Search refuseOrphans(String table, Sql joins, Sql condition) {
        KeyCounts keys = orphanKeys(joins, condition);
        String dimension = lookup.dimension().table().name();
        String mend = lookup.dimension() instanceof Dimension.Calendar calendar
                ? "The calendar takes " + calendar.first() + " to " + calendar.last()
                        + ". Set its `from` and `to`, filter these rows out with `rules`"
                : "Add the members to the dimension's source";
        return new Search(
                        keys.rows(),
                        table + ": the role '" + lookup.role() + "' finds no member of " + dimension + " for",
                        "row",
                        keys.commonest(
                                writer,
                                lookup.by().stream()
                                        .map(part -> new Column(
                                                part.written(), part.value().type()))
                                        .toList()),
                        mend
                                + ", or give the role `missing: unknown` (the rows load on key -1) or `missing: reject` (they go to loadstar_rejects).",
                        Optional.of(Fault.DATA))
                .guarding(Breach.Kind.ROLE, List.of(lookup.role()))
                .testing(
                        table,
                        Verdict.Kind.LOOKUP,
                        "the role '" + lookup.role() + "' finds its member in " + dimension);
    }

    /** Mints a member for each orphan among the rows that meet a condition, in natural-key order. */
    List<Step> infer(Sql joins, Sql condition) {
        List<Sql> probes = lookup.probes().stream().map(rows.gates()::guard).toList();
        KeyCounts keys = KeyCounts.of(
                probes,
                Sql.of(
                        "{}{}{}\nwhere {} and {} and not ({})",
                        rows.from(),
                        joins,
                        join(),
                        condition,
                        isOrphan(),
                        Clauses.anyNull(probes)));
        return Lists.concat(
                lookup.dimension() instanceof Dimension.Minted minted
                        ? new KeptKeys(writer, minted).infer(keys)
                        : List.of(),
                List.of(new DimensionSql(writer, lookup.dimension()).infer(keys)));
    }

    /** What can be said of why the rows that meet a condition are orphans. */
    Optional<OrphanCauses> causes(String table, Sql joins, Sql condition) {
        List<Sql> probes = lookup.probes().stream().map(rows.gates()::guard).toList();
        KeyCounts keys =
                KeyCounts.of(probes, Sql.of("{}{}\nwhere {} and {}", rows.from(), joins, condition, isOrphan()));
        return lookup.dimension() instanceof Dimension.Minted minted
                ? Optional.of(new OrphanCauses(writer, table, lookup.role(), minted, keys))
                        .filter(OrphanCauses::mayExist)
                : Optional.empty();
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
        return rows.gates().guard(lookup.by());
    }

    private Sql memberKey() {
        return Sql.column(alias, lookup.dimension().keyColumn());
    }
}
