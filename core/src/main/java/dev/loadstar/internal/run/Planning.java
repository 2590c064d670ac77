package dev.loadstar.internal.run;

import dev.loadstar.internal.engine.RowCount;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.Planner;
import dev.loadstar.internal.plan.derived.DerivedPlanner;
import dev.loadstar.internal.plan.derived.Inventory;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a plan is made from. {@code build} and {@code plan} both get theirs here, so the one shows what the other does.
 *
 * @param star the part of the whole that is selected
 * @param state the part of the warehouse's that the selection sees
 */
record Planning(Star whole, Star star, State state, Request request, Inventory inventory, Migrate.Scripts scripts) {
    /** There is no session for a warehouse that does not exist yet. The state is as staging leaves it. */
    static Planning read(
            Build build,
            Optional<Session> session,
            Build.Selected selected,
            State stored,
            long run,
            Migrate.Scripts scripts) {
        State state = build.seenBy(selected.star(), stored);
        Request request = build.request(
                run,
                selected.asOf(),
                session.map(open -> altered(
                                open, selected.star(), state, build.options().refresh()))
                        .orElse(Set.of()));
        return new Planning(
                selected.whole(),
                selected.star(),
                state,
                request,
                inventory(session, stored, scripts, build.options().refresh()),
                scripts);
    }

    Plan plan() {
        return DerivedPlanner.extend(Planner.plan(star, state, request), whole, star, request, inventory)
                .withScripts(scripts);
    }

    /** The tables that no longer have the rows that were published, such as one that was emptied by hand. */
    private static Set<String> altered(Session session, Star star, State state, boolean thorough) {
        Set<String> altered = new HashSet<>();
        for (Table table : star.starTables()) {
            long unknownMember = table.kind() == Table.Kind.DIMENSION ? 1 : 0;
            state.existing(table.name())
                    .flatMap(shape -> state.publishedOf(table.name()))
                    .filter(published -> !hasSize(session, table.name(), published.rows() + unknownMember, thorough))
                    .ifPresent(published -> altered.add(table.name()));
        }
        return altered;
    }

    private static Inventory inventory(
            Optional<Session> session, State state, Migrate.Scripts scripts, boolean thorough) {
        Map<String, Derived> recorded = session.map(open -> new StateStore(open).derived(state.relations()))
                .orElse(Map.of());
        return new Inventory(
                state,
                recorded,
                recorded.values().stream()
                        .filter(mart -> mart.kind() == Derived.Kind.TABLE
                                && state.relations().contains(mart.name())
                                && !hasSize(session.orElseThrow(), mart.name(), mart.rows(), thorough))
                        .map(Derived::name)
                        .collect(Collectors.toSet()),
                view -> session.flatMap(open -> open.call(connection ->
                                open.warehouse().catalog(connection).viewDefinition(view)))
                        .filter(definition -> definition.contains(FlatView.MARK))
                        .isPresent(),
                new ProjectScripts(scripts.all()).created(),
                scripts.pending().stream()
                        .flatMap(script -> SqlLexer.SEARCHING.read(script.text()).names().stream())
                        .collect(Collectors.toSet()));
    }

    private static boolean hasSize(Session session, String table, long rows, boolean thorough) {
        return new RowCount(session, table).agreesWith(rows, thorough);
    }
}
