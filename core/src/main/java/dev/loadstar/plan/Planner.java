package dev.loadstar.plan;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.plan.Plan.Outcome;
import dev.loadstar.plan.Plan.Task;
import dev.loadstar.schema.SchemaDiff;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Check;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Fact;
import dev.loadstar.star.Formula;
import dev.loadstar.star.Lookup;
import dev.loadstar.star.Pipeline;
import dev.loadstar.star.Staging;
import dev.loadstar.star.Star;
import dev.loadstar.state.Published;
import dev.loadstar.state.Published.Basis;
import dev.loadstar.state.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides what a build has to do. It is a pure function: pending work is what is staged less what was consumed. */
public final class Planner {
    private final Star star;
    private final State state;
    private final Request request;
    private final SchemaDiff schema;
    private final Bases bases;
    private final Map<String, Scope> scopes = new HashMap<>();
    private final List<Outcome> outcomes = new ArrayList<>();

    /** What can refuse the build without touching the star. */
    private final List<Task> before = new ArrayList<>();

    private final List<Task> loads = new ArrayList<>();

    /** Calendars grow with the facts, so they are checked last. */
    private final List<Task> after = new ArrayList<>();

    private Planner(Star star, State state, Request request) {
        this.star = star;
        this.state = state;
        this.request = request;
        schema = SchemaDiff.of(star, state, request.rebuild(), request.allowLoss());
        bases = new Bases(state);
    }

    public static Plan plan(Star star, State state, Request request) {
        return new Planner(star, state, request).plan();
    }

    private Plan plan() {
        star.dimensions()
                .forEach(dimension -> scopes.put(
                        dimension.table().name(),
                        scope(
                                dimension.table(),
                                bases.of(dimension),
                                membersMatter(dimension.table(), dimension.lookups()))));
        star.facts()
                .forEach(fact -> scopes.put(
                        fact.table().name(),
                        scope(fact.table(), bases.of(fact), membersMatter(fact.table(), fact.lookups()))));
        star.sources().forEach(this::source);
        for (Dimension dimension : star.dimensions()) {
            if (dimension instanceof Dimension.Minted minted) {
                minted(minted);
            } else {
                generated(dimension);
            }
        }
        star.facts().forEach(this::fact);
        after.add(new Task(
                "check by queries",
                Optional.empty(),
                DeclaredChecks.queries(star, request.backend()),
                Optional.empty()));
        List<Table> facts = star.facts().stream().map(Fact::table).toList();
        List<Table> dimensions = new ArrayList<>(star.dimensions().stream()
                .map(Dimension::table)
                .filter(table -> request.rebuild())
                .toList());
        Collections.reverse(dimensions);
        List<Task> tasks = Clauses.concat(
                before, List.of(emptying("facts", facts), migration(), emptying("members", dimensions)), loads, after);
        return new Plan(tasks.stream().filter(task -> !task.steps().isEmpty()).toList(), outcomes, schema.retired());
    }

    private Scope scope(Table table, Basis basis, boolean reached) {
        boolean same = state.publishedOf(table.name())
                .map(Published::basis)
                .filter(old -> old.definition().equals(basis.definition())
                        && old.batches().equals(basis.batches()))
                .isPresent();
        return same
                        && !reached
                        && !request.rebuild()
                        && schema.changes().stream()
                                .noneMatch(change -> change.table().name().equals(table.name()))
                        && !request.altered().contains(table.name())
                ? Scope.SKIP
                : Scope.ALL;
    }

    /** Keys never move, so a change of members reaches a fact only through its orphans, or if members were lost. */
    private boolean membersMatter(Table table, List<Lookup> lookups) {
        boolean hasOrphans = state.publishedOf(table.name())
                .filter(published -> published.orphans() > 0)
                .isPresent();
        return lookups.stream()
                .map(lookup -> lookup.dimension().table())
                .anyMatch(dimension -> request.altered().contains(dimension.name())
                        || schema.creates(dimension.name())
                        || (hasOrphans && isLoaded(dimension)));
    }

    private boolean isLoaded(Table table) {
        return scopes.get(table.name()) == Scope.ALL;
    }

    private void source(Staging source) {
        Table table = source.table();
        Basis basis = bases.of(source);
        boolean changed = !state.publishedOf(table.name()).map(Published::basis).equals(Optional.of(basis));
        CheckSteps checks = new CheckSteps(writer(), table);
        before.add(checking(
                table,
                Clauses.concat(
                        changed ? checks.claimedKey(source) : List.of(),
                        new DeclaredChecks(request, writer(), table, InputSql.located(source))
                                .steps(source.checks(), changed))));
        outcomes.add(new Outcome(
                table,
                basis,
                Optional.of(new Published(basis, bases.size(source), 0, 0, Map.of(), bases.intake(source))),
                false,
                0,
                List.of()));
    }

    private void minted(Dimension.Minted dimension) {
        Table table = dimension.table();
        if (isLoaded(table)) {
            MemberSteps steps = new MemberSteps(writer(), dimension);

            boolean comparable = state.existing(table.name())
                    .filter(old -> old.columns().containsAll(dimension.naturalKey()))
                    .isPresent();
            boolean rekeyed = !request.rebuild()
                    && state.publishedOf(table.name())
                            .filter(old -> !old.basis()
                                    .key()
                                    .equals(bases.of(dimension).key()))
                            .isPresent();
            if ((request.rebuild() || rekeyed) && !request.allowLoss() && comparable) {
                before.add(new Task(
                        "gather " + table.name(),
                        Optional.of(table.name()),
                        steps.refuseLoss(rekeyed),
                        steps.suspects()));
            }
            long highestKey = request.rebuild()
                    ? 0
                    : state.publishedOf(table.name()).map(Published::highestKey).orElse(0L);
            loads.add(loading(table, steps.load(highestKey, rekeyed && request.allowLoss()), steps.suspects()));
        }
        loads.add(checking(table, declared(table, dimension.checks(), bases.of(dimension), isLoaded(table))));
        outcome(table, bases.of(dimension), dimension.pipeline());
    }

    private void generated(Dimension dimension) {
        Table table = dimension.table();
        boolean changed = isLoaded(table);
        List<Step> finishing = new ArrayList<>();
        if (dimension instanceof Dimension.Calendar calendar) {
            CalendarSteps steps = new CalendarSteps(writer(), calendar);
            loads.add(loading(table, changed ? steps.create() : List.of(), Optional.empty()));
            changed |= calendar.grows()
                    && star.starTables().stream()
                            .anyMatch(user -> isLoaded(user)
                                    && user.references().stream()
                                            .anyMatch(key -> key.table().equals(table.name())));
            finishing.addAll(changed ? steps.markHolidays() : List.of());
        } else if (changed) {
            loads.add(loading(table, new ClockSteps(writer(), (Dimension.Clock) dimension).create(), Optional.empty()));
        }
        finishing.addAll(changed ? new DimensionSql(writer(), dimension).measure() : List.of());
        after.add(checking(
                table, Clauses.concat(finishing, declared(table, dimension.checks(), bases.of(dimension), changed))));
        outcomes.add(new Outcome(table, bases.of(dimension), previous(table), false, 0, List.of()));
    }

    private void fact(Fact fact) {
        Table table = fact.table();
        if (isLoaded(table)) {
            FactSteps steps = new FactSteps(writer(), fact);
            loads.add(loading(table, steps.load(), steps.suspects()));
        }
        loads.add(checking(table, declared(table, fact.checks(), bases.of(fact), isLoaded(table))));
        outcome(table, bases.of(fact), fact.pipeline());
    }

    private List<Step> declared(Table table, List<Check> checks, Basis basis, boolean rowsChanged) {
        boolean passedBefore = state.publishedOf(table.name())
                .filter(published -> published.basis().checks().equals(basis.checks()))
                .isPresent();
        CheckSteps steps = new CheckSteps(writer(), table);
        return new DeclaredChecks(request, writer(), table, steps.members())
                .steps(checks, rowsChanged || !passedBefore);
    }

    private void outcome(Table table, Basis basis, Pipeline pipeline) {
        long read = isLoaded(table) ? bases.size(pipeline.input()) : 0;
        outcomes.add(new Outcome(
                table,
                basis,
                previous(table),
                isLoaded(table),
                read,
                pipeline.rules().stream().map(Formula::name).toList()));
    }

    private Optional<Published> previous(Table table) {
        return request.rebuild() ? Optional.empty() : state.publishedOf(table.name());
    }

    /** The star's changes are a migration; staging's DDL stays outside the history. */
    private Task migration() {
        List<Step> steps = new ArrayList<>(new MigrationSteps(star, schema, request, writer()).steps());
        schema.retired().stream()
                .filter(table ->
                        table.kind() == Table.Kind.STAGING && state.relations().contains(table.name()))
                .forEach(table -> steps.add(new Step.Execute(drop(table))));
        return new Task("migrate", Optional.empty(), steps, Optional.empty());
    }

    /** The delete of delete-then-load: the facts, and in a rebuild then the dimensions. */
    private Task emptying(String what, List<Table> tables) {
        List<Step> steps = tables.stream()
                .filter(table -> isLoaded(table) && !schema.creates(table.name()))
                .<Step>map(table -> new Step.Delete(table, Optional.empty()))
                .toList();
        return new Task("delete old " + what, Optional.empty(), steps, Optional.empty());
    }

    private Writer writer() {
        return request.writer(outcomes.size() + 1);
    }

    private static Sql drop(Table table) {
        return Sql.of("drop table {}", Sql.table(table.name()));
    }

    private Task loading(Table table, List<Step> steps, Optional<Suspects> suspects) {
        List<Step> all =
                new ArrayList<>(schema.creates(table.name()) ? release(table, Sql.raw("1 = 1"), true) : List.of());
        for (Step step : steps) {
            if (step instanceof Step.Delete delete) {
                delete.condition().ifPresent(condition -> all.addAll(release(table, condition, false)));
            }
            all.add(step);
        }
        return new Task(Ledger.stepOf(table.name()), Optional.of(table.name()), all, suspects);
    }

    /**
     * Points other dimensions away from members that go, or are gone. Those dimensions load next, and find their
     * members again; facts need none of this, since they are emptied first.
     */
    private List<Step> release(Table parent, Sql condition, boolean gone) {
        List<Step> steps = new ArrayList<>();
        for (Dimension child : star.dimensions()) {
            for (Table.ForeignKey key : child.table().references()) {
                if (key.table().equals(parent.name())) {
                    Sql column = Sql.name(key.column());
                    Sql affected = gone
                            ? condition
                            : Sql.of(
                                    "{} in (select {} from {} where {})",
                                    column,
                                    Sql.name(key.key()),
                                    Sql.table(parent.name()),
                                    condition);
                    steps.add(new Step.Execute(Sql.of(
                            "update {} set {} = {} where {}",
                            Sql.table(child.table().name()),
                            column,
                            Sql.number(Dimension.UNKNOWN),
                            affected)));
                }
            }
        }
        return steps;
    }

    private static Task checking(Table table, List<Step> steps) {
        return new Task("check " + table.name(), Optional.of(table.name()), steps, Optional.empty());
    }
}
