package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A table's roles. Orphans are left out of its query, and looked for only if the row equation shows rows missing. */
public final class Lookups {
    private final SqlContext context;
    private final RejectSql rejects;
    private final Candidates rows;
    private final List<Lookup> lookups;
    private final List<LookupSql> roles = new ArrayList<>();

    public Lookups(SqlContext context, String table, Candidates rows, List<Lookup> lookups) {
        this.context = context;
        this.rows = rows;
        this.lookups = lookups;
        rejects = new RejectSql(context, table);
        lookups.forEach(lookup -> roles.add(new LookupSql(context, table, rows, lookup, List.copyOf(roles))));
    }

    public static List<Formula> formulas(List<Lookup> lookups) {
        return Lists.flatMap(lookups, Lookup::formulas);
    }

    /** Each role's key, by the name of its column. */
    public Map<String, Sql> keys() {
        Map<String, Sql> keys = new LinkedHashMap<>();
        roles.forEach(role -> keys.put(role.lookup().keyColumn(), role.key()));
        return keys;
    }

    /** The FROM and WHERE clauses that give the rows that load. */
    public Sql loaded() {
        return Clauses.fromWhere(Clauses.concat(rows.from(), joins(roles)), keptBy(strict()));
    }

    /** Grows calendars and infers members, though not for a row that another role rejects. */
    public List<Step> provideMembers() {
        List<Step> steps = new ArrayList<>(Lists.flatMap(
                roles, role -> Lists.concat(refuseFailingCasts(role), role.prepare(joins(earlier(role))))));
        // The roles that others use go first, and a role can reject only once those that it uses have had their turn.
        List<LookupSql> waiting = Lists.concat(
                        Lists.filter(roles, role -> !role.lookup().lent().isEmpty()),
                        Lists.filter(roles, LookupSql::growsCalendar),
                        with(Missing.INFER))
                .stream()
                .filter(role -> role.addsMembers() || role.lendsHolidays())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        while (!waiting.isEmpty()) {
            List<LookupSql> rejecting =
                    Lists.filter(rejectingEarly(), other -> Collections.disjoint(earlier(other), waiting));
            LookupSql role = waiting.remove(0);
            Sql joins = joins(Lists.concat(rejecting, earlier(role)));
            steps.addAll(
                    role.lookup().missing() == Missing.INFER
                            ? role.infer(joins, keptBy(rejecting))
                            : role.growCalendar(joins, keptBy(rejecting)));
            steps.addAll(role.markHolidays());
        }
        return steps;
    }

    /** Drops what {@link #provideMembers} has made. */
    public List<Step> cleanUp() {
        return Lists.flatMap(roles, LookupSql::cleanUp);
    }

    private List<Step> refuseFailingCasts(LookupSql role) {
        Sql joined = Clauses.fromWhere(
                Clauses.concat(rows.from(), joins(earlier(role))),
                rows.filters().passed());
        return new FailingCasts(
                        context, role.table(), role.lookup(), role.lookup().earlier(lookups), joined)
                .refuse();
    }

    /** Notes the dimensions as they are now, so that a later build can tell whether they have changed. */
    public static Step recordDimensionState(List<Lookup> lookups) {
        Map<String, List<String>> used = new LinkedHashMap<>();
        minted(lookups)
                .forEach(dimension -> used.put(
                        dimension,
                        Lists.flatMap(
                                Lists.filter(
                                        lookups,
                                        role -> role.dimension().tableName().equals(dimension)),
                                Lookup::lent)));
        return new Count.DimensionState(used);
    }

    /** The names of the dimensions among them whose keys are minted. */
    public static List<String> minted(List<Lookup> lookups) {
        return lookups.stream()
                .map(Lookup::dimension)
                .filter(Dimension.Minted.class::isInstance)
                .map(Dimension::tableName)
                .distinct()
                .toList();
    }

    /** Once the rows that load are counted: fails on the others or rejects them, and requires the row equation. */
    public List<Step> accountForOrphans() {
        List<Step> steps = new ArrayList<>(Lists.map(with(Missing.FAIL, Missing.INFER), this::explainOrphans));
        List<LookupSql> rejecting =
                Lists.concat(rejectingEarly(), Lists.filter(with(Missing.REJECT), LookupSql::growsCalendar));
        if (!rejecting.isEmpty()) {
            List<Sql> isOrphan = Lists.map(rejecting, LookupSql::isOrphan);
            List<Sql> details = Lists.map(rejecting, role -> rejects.orphanDetail(role.lookup()));
            Sql detail = Sql.of("case {} end", Sql.join(" ", Clauses.pairs("when {} then {}", isOrphan, details)));
            Sql orphaned = Sql.of("{} and {}", rows.filters().passed(), Clauses.any(isOrphan));
            steps.addAll(rows.reject(RejectLog.ORPHAN, detail, joins(roles), orphaned));
        }
        return List.of(Step.when(Condition.Flag.UNACCOUNTED, steps), new Assert.RowsAddUp());
    }

    /**
     * Once the table's unknowns are counted: lists in the rejects the keys of the orphans that are on the unknown member.
     *
     * @param waits whether they are also noted as waiting for their members, as a dimension's are
     */
    public List<Step> park(boolean waits) {
        return Lists.map(
                with(Missing.UNKNOWN),
                role -> Step.when(
                        new Condition.Unknown(role.lookup().role()),
                        rejects.parked(role.lookup(), role.orphanKeys(joins(roles), keptBy(strict())), waits)));
    }

    /** For a profile: the test of every role, whatever its policy. */
    public Step profileTests() {
        return Step.when(
                Condition.Flag.PROFILING, Lists.map(roles, role -> role.refuseOrphans(joins(roles), lookedUpBy(role))));
    }

    /** Once the orphans are counted: warns of those that were parked or rejected for a cause that is easy to miss. */
    public List<Step> warnOfOrphans() {
        List<Step> warnings = new ArrayList<>();
        for (LookupSql role : with(Missing.UNKNOWN, Missing.REJECT)) {
            Sql kept = keptBy(role.lookup().missing() == Missing.UNKNOWN ? strict() : List.of());
            role.causes(joins(roles), kept).ifPresent(causes -> warnings.addAll(causes.warn()));
        }
        return warnings.isEmpty() ? List.of() : List.of(Step.when(Condition.Flag.ORPHANS, warnings));
    }

    /** What follows FROM, for {@link #escapesRejection}. */
    public Sql everyRow() {
        return Clauses.concat(rows.from(), joins(with(Missing.REJECT)));
    }

    /** 1 for a row that passes the filters and that no role rejects, and otherwise 0. */
    public Sql escapesRejection() {
        return Clauses.flag(keptBy(with(Missing.REJECT)));
    }

    private Step explainOrphans(LookupSql role) {
        Search refusal = role.refuseOrphans(joins(roles), lookedUpBy(role));
        return role.causes(joins(roles), lookedUpBy(role))
                .map(causes -> causes.explain(refusal))
                .orElse(refusal);
    }

    /**
     * The rows to check for orphans: not those that a role rejects which this one uses. A role that adds members skips
     * those that any other rejects, as it added none for them.
     */
    private Sql lookedUpBy(LookupSql role) {
        return keptBy(Lists.filter(
                with(Missing.REJECT),
                other -> earlier(role).contains(other) || (role.addsMembers() && !other.growsCalendar())));
    }

    /** The joins of some roles, and of those that they use. */
    private Sql joins(List<LookupSql> some) {
        return Sql.join(
                "", Lists.map(among(Lookup.withEarlier(lookups, Lists.map(some, LookupSql::lookup))), LookupSql::join));
    }

    private List<LookupSql> earlier(LookupSql role) {
        return among(role.lookup().earlier(lookups));
    }

    private List<LookupSql> among(List<Lookup> some) {
        return Lists.filter(roles, role -> some.contains(role.lookup()));
    }

    /** Whether a row stays, and is an orphan in none of some roles. */
    private Sql keptBy(List<LookupSql> some) {
        Sql passed = rows.filters().passed();
        if (some.isEmpty()) {
            return passed;
        }
        // As ANDs of ORs, this filter costs a column store more than the joins and the insert together.
        List<Sql> orphaned = Lists.map(some, role -> Sql.of("when {} then {}", role.isOrphan(), context.bool(false)));
        return Sql.of(
                "{}\n  and {}", passed, Sql.of("case {} else {} end", Sql.join("\n  ", orphaned), context.bool(true)));
    }

    /** The roles whose orphans do not load. */
    private List<LookupSql> strict() {
        return Lists.filter(roles, role -> role.lookup().missing() != Missing.UNKNOWN);
    }

    /** The rejecting roles that can tell their orphans without growing a calendar. */
    private List<LookupSql> rejectingEarly() {
        return Lists.filter(with(Missing.REJECT), role -> !role.growsCalendar());
    }

    private List<LookupSql> with(Missing... policies) {
        return Lists.flatMap(
                List.of(policies),
                policy -> Lists.filter(roles, role -> role.lookup().missing() == policy));
    }
}
