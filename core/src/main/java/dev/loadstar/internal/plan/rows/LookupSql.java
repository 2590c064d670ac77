package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.dimension.CalendarSteps;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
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
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One role's join from a table's rows to a dimension. The natural key is unique, so it cannot multiply a row. The methods
 * that take {@code joins} and a {@code condition} work on the rows that meet it, once those are joined to them.
 *
 * @param above the roles that are joined before it
 */
record LookupSql(SqlContext context, String table, Candidates rows, Lookup lookup, List<LookupSql> above) {
    private String alias() {
        return lookup.lent().isEmpty() ? "d" + number() : Lookup.relationOf(lookup.role());
    }

    /** It never finds the unknown member, so a later role sees NULL, and not that member's text. */
    Sql join() {
        Sql join = Sql.of("\nleft join {dimension} {alias} on {matches}")
                .with(
                        "dimension",
                        Sql.table(lookup.dimension().tableName())
                                .renaming(context.shortcuts().excerpts()))
                .with("alias", Sql.name(alias()))
                .with("matches", matches());
        return Clauses.concat(
                byInstant(),
                starts().map(table -> table.join(started(), probes(), moment())).orElse(Sql.EMPTY),
                join);
    }

    private Sql byInstant() {
        return repeatEnd()
                .map(end -> new RepeatedHour(context, lookup.dimension())
                        .join(
                                exact(),
                                new DimensionSql(context, lookup.dimension()).isMember(exact(), probes()),
                                guard(lookup.at().orElseThrow().value()),
                                guard(end)))
                .orElse(Sql.EMPTY);
    }

    /** Makes what {@link #join} needs. Takes the joins of the roles that it is looked up through. */
    List<Step> prepare(Sql joins) {
        return starts().map(table -> table.prepare(
                        probes(),
                        moment(),
                        rowsWhere(
                                Clauses.concat(joins, byInstant()),
                                rows.filters().passed())))
                .orElse(List.of());
    }

    List<Step> cleanUp() {
        return starts().map(table -> context.dropWork(table.name())).stream().toList();
    }

    /** They are worked out before any member is added, so not for a role that may be looked up through such a member. */
    private Optional<VersionStarts> starts() {
        boolean pays =
                context.shortcuts().manyVersions().contains(lookup.dimension().tableName())
                        && above.stream()
                                .noneMatch(role -> !role.lookup().lent().isEmpty()
                                        && !lookup.through().isEmpty()
                                        && (role.addsMembers() || role.lendsHolidays()));
        String name = context.workTable((lookup.followsGrouping() ? "group_starts" : "starts") + number());
        return pays ? Optional.of(new VersionStarts(context, lookup.dimension(), name)) : Optional.empty();
    }

    private Sql moment() {
        Sql local = guard(RepeatedHour.localTime(lookup.at().orElseThrow().value()));
        return repeatEnd().isPresent()
                ? Sql.of("coalesce({}, {})", Sql.column(exact(), Table.VALID_FROM.name()), local)
                : local;
    }

    private String started() {
        return "d" + number() + "_started";
    }

    private Sql matches() {
        String alias = alias();
        List<Sql> probes = probes();
        List<Sql> conditions =
                new ArrayList<>(List.of(new DimensionSql(context, lookup.dimension()).isMember(alias, probes)));
        if (lookup.at().isPresent()) {
            starts().ifPresent(table -> conditions.add(
                    Sql.of("{} = {}", Sql.column(alias, Table.VALID_FROM.name()), table.start(started()))));
            conditions.add(Sql.of("{start} <= {moment} and {moment} < {end}")
                    .with("start", Sql.column(alias, Table.VALID_FROM.name()))
                    .with("end", Sql.column(alias, Table.VALID_TO.name()))
                    .with("moment", moment()));
        }
        for (int i = 0; lookup.dimension().junk() && i < probes.size(); i++) {
            // A value that has no equal in the key's type is not the member whose value is NULL.
            if (!lookup.probes().get(i).equals(lookup.by().get(i).value())) {
                conditions.add(Sql.of("({} is null) = ({} is null)", probes.get(i), by().get(i)));
            }
        }
        return Clauses.all(conditions);
    }

    /** That of the row's moment, where both it and the versions can be in a repeated hour. */
    private Optional<Expression> repeatEnd() {
        return lookup.at()
                .flatMap(at -> Instants.attached(at.value()))
                .filter(any -> new RepeatedHour(context, lookup.dimension()).applies());
    }

    private String exact() {
        return "d" + number() + "_exact";
    }

    private int number() {
        return above.size() + 1;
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

    /** The orphans' keys, as their rows give them. */
    KeyCounts orphanKeys(Sql joins, Sql condition) {
        return KeyCounts.of(by(), orphans(joins, condition));
    }

    private Sql orphans(Sql joins, Sql condition) {
        return Sql.of("{} and {}", rowsWhere(joins, condition), isOrphan());
    }

    private Sql rowsWhere(Sql joins, Sql condition) {
        return Clauses.fromWhere(Clauses.concat(rows.from(), joins), condition);
    }

    Search refuseOrphans(Sql joins, Sql condition) {
        String dimension = lookup.dimension().tableName();
        String role = "the role '" + lookup.role() + "'";
        String mend = lookup.dimension() instanceof Dimension.Calendar calendar
                ? "The calendar takes " + calendar.first() + " to " + calendar.last()
                        + ". Set its `from` and `to`, filter these rows out with `rules`"
                : "Add the members to the dimension's source";
        String advice = mend
                + ", or give the role `missing: unknown` (the rows load on key -1) or `missing: reject` (they go to loadstar_rejects).";
        return orphanKeys(joins, condition)
                .offenders(
                        context,
                        Lists.map(
                                lookup.by(),
                                part -> new Column(part.written(), part.value().type())))
                .fail(table + ": " + role + " finds no member of " + dimension + " for", "row", advice)
                .guarding(Breach.Kind.ROLE, List.of(lookup.role()))
                .testing(table, Verdict.Kind.LOOKUP, role + " finds its member in " + dimension);
    }

    /** Mints a member for each orphan, in natural-key order. */
    List<Step> infer(Sql joins, Sql condition) {
        Sql orphans = orphans(Clauses.concat(joins, join()), condition);
        KeyCounts keys = KeyCounts.of(probes(), Sql.of("{} and not ({})", orphans, Clauses.anyNull(probes())));
        return Lists.concat(
                lookup.dimension() instanceof Dimension.Minted minted
                        ? new KeptKeys(context, minted).infer(keys)
                        : List.of(),
                List.of(new DimensionSql(context, lookup.dimension()).infer(keys)));
    }

    /** What can be said of why they are orphans. */
    Optional<OrphanCauses> causes(Sql joins, Sql condition) {
        if (!(lookup.dimension() instanceof Dimension.Minted minted)) {
            return Optional.empty();
        }
        KeyCounts keys = KeyCounts.of(probes(), orphans(joins, condition));
        return Optional.of(new OrphanCauses(context, table, lookup.role(), minted, keys))
                .filter(OrphanCauses::mayExist);
    }

    boolean growsCalendar() {
        return lookup.dimension() instanceof Dimension.Calendar calendar && calendar.grows();
    }

    boolean addsMembers() {
        return growsCalendar() || lookup.missing() == Missing.INFER;
    }

    boolean lendsHolidays() {
        return lookup.dimension() instanceof Dimension.Calendar
                && !Collections.disjoint(lookup.lent(), List.of(CalendarColumns.IS_HOLIDAY, CalendarColumns.HOLIDAY));
    }

    /** Holidays are otherwise marked after the facts, which is too late for a role that uses them. */
    List<Step> markHolidays() {
        return lendsHolidays()
                ? new CalendarSteps(context, (Dimension.Calendar) lookup.dimension()).markHolidays()
                : List.of();
    }

    /** Makes a calendar without bounds cover the role's dates. */
    List<Step> growCalendar(Sql joins, Sql condition) {
        return lookup.dimension() instanceof Dimension.Calendar calendar && calendar.grows()
                ? new CalendarSteps(context, calendar)
                        .cover(List.of(Sql.of("select {} as day {}", by().get(0), rowsWhere(joins, condition))))
                : List.of();
    }

    private List<Sql> by() {
        return Lists.map(lookup.by(), part -> guard(part.value()));
    }

    private List<Sql> probes() {
        return Lists.map(lookup.probes(), this::guard);
    }

    private Sql guard(Expression value) {
        Sql guarded = rows.filters().guard(value);
        List<String> used = Expressions.canFailWithin(value) ? Lookup.rolesIn(value) : List.of();
        // An engine may compute a filter for a member before it has found that the row is not that member's.
        List<Sql> joined = above.stream()
                .filter(role -> used.contains(role.lookup().role()))
                .map(role -> Sql.of("({} is null or {})", role.memberKey(), role.matches()))
                .toList();
        return joined.isEmpty() ? guarded : Sql.of("(case when {} then {} end)", Clauses.all(joined), guarded);
    }

    private Sql memberKey() {
        return Sql.column(alias(), lookup.dimension().keyColumn());
    }
}
