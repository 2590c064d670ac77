package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.state.RunHistory;
import dev.loadstar.state.RunHistory.Run;
import dev.loadstar.tools.catalog.Catalog;
import dev.loadstar.tools.catalog.Drift.Cause;
import dev.loadstar.tools.catalog.Entity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a reader has to know before trusting the numbers: what is stale, what is not built, and which checks fail. */
public final class Standing {
    private static final int MOST_NAMED = 12;

    private final Builds builds;
    private final Map<String, Entity> entities = new LinkedHashMap<>();
    private final Map<String, Set<Cause>> drift;

    /** The tables that lack staged input, and all that are made from them. */
    private final Set<String> behind = new HashSet<>();

    Standing(Builds builds, List<Entity> entities, Map<String, Set<Cause>> drift) {
        this.builds = builds;
        this.drift = drift;
        entities.forEach(entity -> this.entities.put(entity.table(), entity));
        drift.keySet().stream().filter(table -> has(table, Cause.PENDING)).forEach(behind::add);
        int known;
        do {
            known = behind.size();
            entities.stream()
                    .filter(entity -> entity.rows().isPresent()
                            && entity.inputs().stream().anyMatch(behind::contains))
                    .forEach(entity -> behind.add(entity.table()));
        } while (behind.size() > known);
    }

    /** The notice at the top of every page, as it would be now. */
    public static List<String> cautions(Answers answers) {
        Catalog catalog = new Catalog(answers);
        return new Standing(new Builds(answers.history(1)), catalog.entities(), catalog.drift()).cautions();
    }

    List<String> cautions() {
        List<String> all = new ArrayList<>();
        builds.last()
                .filter(run -> !run.succeeded() && !run.isRunning())
                .ifPresent(run -> all.add("The last build, " + Display.run(run) + ", " + outcome(run)
                        + " and published nothing."
                        + builds.lastGood()
                                .map(good -> " The star is as " + Display.run(good) + " left it.")
                                .orElse("")));
        all.addAll(about(table -> true));
        return all;
    }

    /** Those that name one table. */
    List<String> cautions(Entity entity) {
        return about(entity.table()::equals);
    }

    private List<String> about(Predicate<String> wanted) {
        List<String> all = new ArrayList<>();
        entities.keySet().stream()
                .filter(wanted)
                .flatMap(table -> staleness(table).map(words -> Map.entry(words, table)).stream())
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                .forEach((words, tables) -> all.add(words + ": " + names(tables) + "."));
        for (Cause cause : Cause.values()) {
            List<String> tables = Lists.filter(drift.keySet(), table -> wanted.test(table) && has(table, cause));
            if (!tables.isEmpty()) {
                sentence(cause, names(tables)).ifPresent(all::add);
            }
        }
        List<String> failing = builds.lastGood().stream()
                .flatMap(run -> builds.failing(run, wanted).stream())
                .toList();
        if (!failing.isEmpty()) {
            all.add((failing.size() == 1 ? "A check that only warns fails: " : "Checks that only warn fail: ")
                    + names(failing) + ".");
        }
        return all;
    }

    private static Optional<String> sentence(Cause cause, String tables) {
        return switch (cause) {
            case UNBUILT -> Optional.of("In the model, but not built yet: " + tables + ".");
            case REMOVED -> Optional.of("No longer in the model, but still in the warehouse: " + tables + ".");
            case EDITED ->
                Optional.of("Changed in the model and not built: " + tables
                        + ". The rows are those of the earlier definition until the next build.");
            case UNRESOLVED ->
                Optional.of("May have changed in the model since it was built: " + tables
                        + ". The model has a mistake there, or uses what is not staged.");
            case CHECKS_EDITED -> Optional.of("Checks were changed in the model and have not run: " + tables + ".");
            case PENDING -> Optional.empty();
        };
    }

    /** Since when a table is stale, and why. */
    private Optional<String> staleness(String table) {
        RunHistory history = builds.history();
        Optional<Run> built = builtBy(table);
        String since = "Stale" + built.map(run -> " since " + Display.run(run)).orElse("");
        Optional<Run> missed = history.setback()
                .filter(setback -> built.filter(run -> run.number() < setback).isPresent())
                .map(history.earlier()::get);
        if (missed.isPresent()) {
            return Optional.of(since + ", as run " + missed.get().number() + " " + outcome(missed.get())
                    + " and the builds after it selected other tables");
        }
        return Optional.of(since + ", as newer input is staged but not published")
                .filter(any -> behind.contains(table));
    }

    /** The last run that brought a table up to date. A mart is as old as the oldest table that it reads. */
    Optional<Run> builtBy(String table) {
        RunHistory history = builds.history();
        Entity entity = entities.get(table);
        if (entity != null && entity.kind() == Entity.Kind.MART) {
            return behindMarts(entity).stream()
                    .filter(input ->
                            history.built().containsKey(input) && entity.rows().isPresent())
                    .flatMap(input -> builtBy(input).stream())
                    .min(Comparator.comparingLong(Run::number));
        }
        Optional<Long> built = Optional.ofNullable(history.built().get(table));
        // An earlier release did not record what it selected, so only a load shows that a run included the table.
        boolean mayHaveSkipped = behind.contains(table) && builds.status(table).isEmpty();
        Optional<Long> loaded = Optional.ofNullable(history.loads().get(table))
                .map(RunHistory.Load::run)
                .filter(run -> mayHaveSkipped && run < built.orElse(0L));
        return loaded.or(() -> built).map(history.earlier()::get);
    }

    /** A mart's inputs, and those of the marts among them. */
    private List<String> behindMarts(Entity mart) {
        return Lists.reach(mart.inputs(), table -> {
            Entity input = entities.get(table);
            return input != null && input.kind() == Entity.Kind.MART ? input.inputs() : List.of();
        });
    }

    /** The run that the oldest table of the star is from, if the last one left that table out. */
    Optional<Run> oldest() {
        return entities.values().stream()
                .filter(entity -> !entity.kind().isStaged())
                .flatMap(entity -> builtBy(entity.table()).stream())
                .min(Comparator.comparingLong(Run::number))
                .filter(run -> run.number() < builds.lastGood().map(Run::number).orElse(0L));
    }

    /** Whether the formulas that the model has for a table may not be those behind its rows. */
    boolean isUnbuilt(String table) {
        return has(table, Cause.EDITED) || has(table, Cause.UNRESOLVED) || has(table, Cause.UNBUILT);
    }

    boolean hasUnrunChecks(String table) {
        return has(table, Cause.CHECKS_EDITED) || isUnbuilt(table);
    }

    /**
     * A few words for whatever is made from these tables.
     *
     * @param live those of them that are read as they are staged now, and so may be ahead of the star
     */
    List<String> badges(Collection<String> tables, List<String> live) {
        List<String> ahead = Lists.filter(live, table -> has(table, Cause.PENDING));
        return Stream.of(
                        Optional.of("Staged, not published").filter(any -> !ahead.isEmpty()),
                        Optional.of("Stale")
                                .filter(any -> tables.stream()
                                        .anyMatch(table -> !ahead.contains(table)
                                                && staleness(table).isPresent())),
                        Optional.of("Changed, not built")
                                .filter(any -> tables.stream()
                                        .anyMatch(table -> has(table, Cause.EDITED) || has(table, Cause.UNRESOLVED))),
                        Optional.of("A check fails")
                                .filter(any -> tables.stream()
                                        .anyMatch(table -> !failingIn(table).isEmpty())))
                .flatMap(Optional::stream)
                .toList();
    }

    List<String> failingIn(String table) {
        return builds.status(table).map(RunHistory.TableStatus::failing).orElse(List.of());
    }

    private boolean has(String table, Cause cause) {
        return drift.getOrDefault(table, Set.of()).contains(cause);
    }

    private static String outcome(Run run) {
        return run.status().equals("failed") ? "failed" : "was interrupted";
    }

    private static String names(List<String> names) {
        return Names.firstOf(names, MOST_NAMED);
    }
}
