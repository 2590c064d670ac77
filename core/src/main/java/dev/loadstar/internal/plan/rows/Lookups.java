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
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table's roles. Orphans are left out of its query, and looked for only if the row equation shows rows missing. */
public final class Lookups {
    private final SqlContext writer;
    private final String table;
    private final Candidates rows;
    private final List<LookupSql> roles;

    public Lookups(SqlContext writer, String table, Candidates rows, List<Lookup> lookups) {
        this.writer = writer;
        this.table = table;
        this.rows = rows;
        roles = IntStream.range(0, lookups.size())
                .mapToObj(i -> new LookupSql(writer, rows, lookups.get(i), "d" + (i + 1)))
                .toList();
    }

    public static List<Formula> formulas(List<Lookup> lookups) {
        return lookups.stream().flatMap(lookup -> lookup.formulas().stream()).toList();
    }

    /** Each role's key, by the name of its column. */
    public Map<String, Sql> keys() {
        Map<String, Sql> keys = new LinkedHashMap<>();
        roles.forEach(role -> keys.put(role.lookup().keyColumn(), role.key()));
        return keys;
    }

    /** The FROM and WHERE clauses that give the rows that load. */
    public Sql loaded() {
        return Sql.of("from {}{}\nwhere {}", rows.from(), joins(roles), keptBy(strict()));
    }

    /** Grows calendars and infers members, though not for a row that another role rejects. */
    public List<Step> provideMembers() {
        Sql joins = joins(beforeCalendars());
        Sql kept = keptBy(beforeCalendars());
        return Lists.concat(
                roles.stream()
                        .flatMap(role -> role.growCalendar(joins, kept).stream())
                        .toList(),
                with(Missing.INFER).stream()
                        .flatMap(role -> role.infer(joins, kept).stream())
                        .toList());
    }

    /** Notes the dimensions as they are now, so that a later build can tell whether they have changed. */
    public static Step saw(List<Lookup> lookups) {
        return new Count.DimensionState(minted(lookups));
    }

    public static List<String> minted(List<Lookup> lookups) {
        return lookups.stream()
                .map(Lookup::dimension)
                .filter(Dimension.Minted.class::isInstance)
                .map(dimension -> dimension.table().name())
                .distinct()
                .toList();
    }

    /** Once the rows that load are counted: fails on the others or rejects them, and requires the row equation. */
    public List<Step> accountForOrphans() {
        List<Step> steps = new ArrayList<>(Lists.concat(with(Missing.FAIL), with(Missing.INFER)).stream()
                .map(this::explainOrphans)
                .toList());
        List<LookupSql> rejecting = with(Missing.REJECT).stream()
                .sorted(Comparator.comparing(LookupSql::growsCalendar))
                .toList();
        if (!rejecting.isEmpty()) {
            RejectSql rejects = new RejectSql(writer, table);
            Sql detail = Sql.of(
                    "case {} end",
                    Sql.join(
                            " ",
                            rejecting.stream()
                                    .map(role -> Sql.of(
                                            "when {} then {}", role.isOrphan(), rejects.orphanDetail(role.lookup())))
                                    .toList()));
            Sql orphaned = Sql.of(
                    "{} and {}",
                    rows.gates().passed(),
                    Clauses.any(rejecting.stream().map(LookupSql::isOrphan).toList()));
            steps.addAll(rows.reject(RejectLog.ORPHAN, detail, joins(roles), orphaned));
        }
        return List.of(Step.when(Condition.Flag.UNACCOUNTED, steps), new Assert.RowsAddUp());
    }

    /** Once the table is measured: lists the keys of the orphans that are on the unknown member. A dimension's also wait. */
    public List<Step> park(boolean waits) {
        RejectSql rejects = new RejectSql(writer, table);
        return with(Missing.UNKNOWN).stream()
                .<Step>map(role -> Step.when(
                        new Condition.Unknown(role.lookup().role()),
                        rejects.parked(
                                role.lookup(),
                                role.orphanKeys(joins(roles), keptBy(strict())).query(),
                                waits)))
                .toList();
    }

    /** The test of every role, whatever its policy. */
    public Step claims() {
        return Step.when(
                Condition.Flag.PROFILING,
                roles.stream().<Step>map(this::refuseOrphans).toList());
    }

    /** Once the orphans are counted: warns of those that were parked or rejected for a cause that is easy to miss. */
    public List<Step> doubtOrphans() {
        List<Step> warnings = Lists.concat(with(Missing.UNKNOWN), with(Missing.REJECT)).stream()
                .flatMap(role -> role
                        .causes(
                                table,
                                joins(roles),
                                keptBy(role.lookup().missing() == Missing.UNKNOWN ? strict() : List.of()))
                        .stream())
                .flatMap(causes -> causes.warn().stream())
                .toList();
        return warnings.isEmpty() ? List.of() : List.of(Step.when(Condition.Flag.ORPHANS, warnings));
    }

    /** The FROM clause that {@link #escapesRejection} needs. */
    Sql everyRow() {
        return Sql.of("{}{}", rows.from(), joins(with(Missing.REJECT)));
    }

    /** 1 for a row that passes the gates and that no role rejects, and otherwise 0. */
    Sql escapesRejection() {
        return Sql.of("case when {} then 1 else 0 end", keptBy(with(Missing.REJECT)));
    }

    private Step explainOrphans(LookupSql role) {
        Search refusal = refuseOrphans(role);
        return role.causes(table, joins(roles), lookedUpBy(role))
                .map(causes -> causes.explain(refusal))
                .orElse(refusal);
    }

    private Search refuseOrphans(LookupSql role) {
        return role.refuseOrphans(table, joins(roles), lookedUpBy(role));
    }

    /** No member was provided for a row that another role rejects. */
    private Sql lookedUpBy(LookupSql role) {
        boolean provided = role.growsCalendar() || role.lookup().missing() == Missing.INFER;
        return keptBy(provided ? beforeCalendars() : List.of());
    }

    private static Sql joins(List<LookupSql> some) {
        return Sql.join("", some.stream().map(LookupSql::join).toList());
    }

    /** Whether a row stays, and is an orphan in none of some roles. */
    private Sql keptBy(List<LookupSql> some) {
        // As ANDs of ORs, this filter costs a column store more than the joins and the insert together.
        List<Sql> orphaned = some.stream()
                .map(role -> Sql.of("when {} then {}", role.isOrphan(), writer.literal(false, Type.BOOLEAN)))
                .toList();
        Sql passed = rows.gates().passed();
        return orphaned.isEmpty()
                ? passed
                : Sql.of(
                        "{}\n  and case {} else {} end",
                        passed,
                        Sql.join("\n  ", orphaned),
                        writer.literal(true, Type.BOOLEAN));
    }

    private List<LookupSql> strict() {
        return roles.stream()
                .filter(role -> role.lookup().missing() != Missing.UNKNOWN)
                .toList();
    }

    private List<LookupSql> beforeCalendars() {
        return with(Missing.REJECT).stream()
                .filter(role -> !role.growsCalendar())
                .toList();
    }

    private List<LookupSql> with(Missing policy) {
        return roles.stream().filter(role -> role.lookup().missing() == policy).toList();
    }
}
