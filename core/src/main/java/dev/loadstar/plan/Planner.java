package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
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
import dev.loadstar.star.Upkeep;
import dev.loadstar.state.Published;
import dev.loadstar.state.Published.Basis;
import dev.loadstar.state.State;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides what a build has to do. It is a pure function: pending work is what is staged less what was consumed. */
public final class Planner {
    private final Star star;
    private final State state;
    private final Request request;
    private final SchemaDiff schema;
    private final Bases bases;
    private final Scopes scopes;
    private final List<Outcome> outcomes = new ArrayList<>();

    /** What can refuse the build without touching the star. */
    private final List<Task> before = new ArrayList<>();

    /** Deletes what dimensions no longer keep track of: observations, and inferred members. */
    private final List<Step> shedding = new ArrayList<>();

    private final List<Task> loads = new ArrayList<>();

    /** Facts grow calendars, infer members and let go of versions, so those dimensions are finished last. */
    private final List<Task> after = new ArrayList<>();

    private Planner(Star star, State state, Request request) {
        this.star = star;
        this.state = state;
        this.request = request;
        schema = SchemaDiff.of(star, state, request.rebuild(), request.allowLoss());
        bases = new Bases(state);
        scopes = new Scopes(star, state, request, schema);
    }

    /** The refusals that need no row. A build asks for them before it stages, since a snapshot that is staged stays. */
    public static void refuseEarly(Star star, State state, LocalDateTime asOf, boolean rebuild, boolean allowLoss) {
        SchemaDiff.of(star, state, rebuild, allowLoss);
        for (Dimension dimension : star.dimensions()) {
            if (dimension instanceof Dimension.Minted minted) {
                HistoryChange.of(minted, state).check(HistoryChange.published(minted, state), asOf, rebuild, allowLoss);
            }
        }
    }

    public static Plan plan(Star star, State state, Request request) {
        refuseEarly(star, state, request.now(), request.rebuild(), request.allowLoss());
        return new Planner(star, state, request).plan();
    }

    private Plan plan() {

        star.sources().forEach(this::source);
        for (Dimension dimension : star.dimensions()) {
            if (dimension instanceof Dimension.Minted minted) {
                minted(minted);
            } else {
                generated(dimension);
            }
        }
        FactOrder.of(star.facts()).forEach(this::fact);
        schema.retired().forEach(table -> forgetHistory(table.name()));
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
                before,
                List.of(
                        emptying("facts", facts),
                        new Task("forget", Optional.empty(), shedding, Optional.empty()),
                        migration(),
                        emptying("members", dimensions)),
                loads,
                after);
        return new Plan(tasks.stream().filter(task -> !task.steps().isEmpty()).toList(), outcomes, schema.retired());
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
                Optional.of(new Published(
                        basis, bases.size(source), Published.Stamp.NONE, 0, Map.of(), Map.of(), bases.intake(source))),
                List.of()));
    }

    private void minted(Dimension.Minted dimension) {
        Table table = dimension.table();
        Basis basis = bases.of(dimension);
        Optional<Published> published = HistoryChange.published(dimension, state);
        HistoryChange history = HistoryChange.of(dimension, state);
        // A key of another type is the migration's business.
        boolean sameTypes = state.existing(table.name())
                .map(old -> old.naturalKey().stream()
                        .map(name -> old.column(name).type())
                        .toList())
                .equals(Optional.of(table.naturalKey().stream()
                        .map(name -> table.column(name).type())
                        .toList()));
        boolean rekeyed = sameTypes
                && !request.rebuild()
                && published
                        .filter(old -> !old.basis().key().equals(basis.key()))
                        .isPresent();
        boolean versioned = dimension.upkeep().history().isPresent();
        Function<Scope, MemberSteps> steps = scope -> new MemberSteps(
                writer(),
                dimension,
                Feed.of(
                        scope,
                        dimension.upkeep().isDated(),
                        bases.size(dimension.pipeline().input())));
        if (scopes.mayChange(table)) {
            MemberSteps whole = steps.apply(Scope.ALL);
            state.existing(table.name()).ifPresent(stored -> protect(dimension, stored, whole, rekeyed));
            List<Step> load = scoped(
                    table,
                    dimension.lookups(),
                    scope -> steps.apply(scope).load(history, request.now(), rekeyed && request.allowLoss()));
            loads.add(loading(
                    table,
                    Clauses.concat(scopes.isReshaped(table) ? whole.fillUpkeep() : List.of(), load),
                    whole.suspects()));
        }
        if (request.rebuild() || schema.creates(table.name()) || !versioned) {
            forgetHistory(table.name());
        }
        boolean inferredInto = dimension.upkeep().infers() && isUsedByAChange(table);
        boolean changed = scopes.mayChange(table) || inferredInto;
        List<Step> checks = declared(table, dimension.checks(), basis, changed);
        if (changed && (versioned || inferredInto)) {
            after.add(checking(
                    table,
                    Clauses.concat(
                            versioned ? List.of(HistorySteps.deleteClosed(table)) : List.of(),
                            new DimensionSql(writer(), dimension).measure(),
                            checks)));
        } else {
            loads.add(checking(table, checks));
        }
        outcome(
                table,
                HistoryChange.isDatedByBuilds(dimension) ? basis.asOf(request.now()) : basis,
                dimension.pipeline());
    }

    /** Refuses to discard members or versions unasked. */
    private void protect(Dimension.Minted dimension, Table stored, MemberSteps steps, boolean rekeyed) {
        List<Step> refusals = new ArrayList<>();

        if (request.rebuild() && hadHistory(stored.name())) {
            refusals.add(MemberSteps.refuseLossOfHistory(writer(), stored, HistoryChange.isDerived(dimension)));
        }
        if ((request.rebuild() || rekeyed) && stored.columns().containsAll(dimension.naturalKey())) {
            refusals.addAll(steps.refuseLoss(stored, rekeyed));
        } else if (request.rebuild()
                && !request.allowLoss()
                && state.publishedOf(stored.name())
                        .filter(old -> old.rows() > 0)
                        .isPresent()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "The key of " + stored.name()
                            + " has a new name or type, so there is no telling whether --rebuild would discard members.\nBuild once without --rebuild, or add --allow-loss.");
        }
        if (stored.columns().contains(Upkeep.IS_INFERRED)
                && !dimension.table().columns().contains(Upkeep.IS_INFERRED)) {
            // Without the flag they would pass for real members. Their rows become orphans again.
            Sql inferred = Sql.name(Upkeep.IS_INFERRED.name());
            shedding.addAll(Clauses.concat(
                    release(stored, inferred, false), List.of(new Step.Delete(stored, Optional.of(inferred)))));
        }
        before.add(new Task(
                "gather " + stored.name(),
                Optional.of(stored.name()),
                request.allowLoss() ? List.of() : refusals,
                steps.suspects()));
    }

    private boolean hadHistory(String table) {
        return state.publishedOf(table)
                .filter(old ->
                        !old.basis().tracked().isEmpty() || old.basis().asOf().isPresent())
                .isPresent();
    }

    private void forgetHistory(String table) {
        if (hadHistory(table)) {
            shedding.add(Observations.forget(writer(), table, Sql.raw("1 = 1")));
        }
    }

    private boolean isUsedByAChange(Table dimension) {
        return star.starTables().stream()
                .anyMatch(user -> scopes.mayChange(user)
                        && user.references().stream()
                                .anyMatch(key -> key.table().equals(dimension.name())));
    }

    /** The load of a table's scope; where that depends on what its dimensions' loads bring, both ways. */
    private List<Step> scoped(Table table, List<Lookup> lookups, Function<Scope, List<Step>> load) {
        Scope scope = scopes.of(table);
        List<Step> planned = scope.equals(Scope.SKIP) ? List.of(Lookups.saw(lookups)) : load.apply(scope);
        if (!scopes.isDoubtful(table)) {
            return planned;
        }
        List<Step> emptying =
                table.kind() == Table.Kind.FACT ? List.of(new Step.Delete(table, Optional.empty())) : List.of();
        return List.of(new Step.IfMembersChanged(
                Lookups.minted(lookups), Clauses.concat(emptying, load.apply(Scope.ALL)), planned));
    }

    private void generated(Dimension dimension) {
        Table table = dimension.table();
        boolean changed = scopes.mayChange(table);
        List<Step> finishing = new ArrayList<>();
        if (dimension instanceof Dimension.Calendar calendar) {
            CalendarSteps steps = new CalendarSteps(writer(), calendar);
            loads.add(loading(table, changed ? steps.create() : List.of(), Optional.empty()));
            changed |= calendar.grows() && isUsedByAChange(table);
            finishing.addAll(changed ? steps.markHolidays() : List.of());
        } else if (changed) {
            loads.add(loading(table, new ClockSteps(writer(), (Dimension.Clock) dimension).create(), Optional.empty()));
        }
        finishing.addAll(changed ? new DimensionSql(writer(), dimension).measure() : List.of());
        after.add(checking(
                table, Clauses.concat(finishing, declared(table, dimension.checks(), bases.of(dimension), changed))));
        outcomes.add(new Outcome(table, bases.of(dimension), previous(table), List.of()));
    }

    private void fact(Fact fact) {
        Table table = fact.table();
        Function<Scope, FactSteps> steps =
                scope -> new FactSteps(writer(), fact, Feed.of(scope, false, bases.size(fact.source())));
        if (scopes.mayChange(table)) {
            List<Step> load = scoped(
                    table,
                    fact.lookups(),
                    scope -> Clauses.concat(
                            scope instanceof Scope.Part part && part.stale().isPresent()
                                    ? List.of(new Step.Delete(table, part.stale()))
                                    : List.of(),
                            steps.apply(scope).load()));
            loads.add(loading(table, load, steps.apply(Scope.ALL).suspects()));
        }
        loads.add(checking(table, declared(table, fact.checks(), bases.of(fact), scopes.mayChange(table))));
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

        outcomes.add(new Outcome(
                table,
                basis,
                previous(table),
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
        return new Task(Plan.MIGRATION, Optional.empty(), steps, Optional.empty());
    }

    /** The delete of delete-then-load: the facts, and in a rebuild then the dimensions. */
    private Task emptying(String what, List<Table> tables) {
        List<Step> steps = tables.stream()
                .filter(table -> scopes.of(table).equals(Scope.ALL) && !schema.creates(table.name()))
                .<Step>map(table -> new Step.Delete(table, Optional.empty()))
                .toList();
        return new Task("delete old " + what, Optional.empty(), steps, Optional.empty());
    }

    private Writer writer() {
        return request.writer(outcomes.size() + 1, state);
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
