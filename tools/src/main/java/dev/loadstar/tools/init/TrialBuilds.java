package dev.loadstar.tools.init;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.run.Build;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Builds versions of the draft in scratch warehouses, and mends the sources that cannot be staged as they stand. */
final class TrialBuilds {
    /** A scratch warehouse, and the account of the build in it. */
    record Trial(Warehouse warehouse, Ledger ledger) {}

    private final Drafter.Workshop workshop;
    private final ScratchSpace space;
    private final Function<List<DraftSource>, String> model;
    private final Notes notes;

    TrialBuilds(Drafter.Workshop workshop, ScratchSpace space, Function<List<DraftSource>, String> model, Notes notes) {
        this.workshop = workshop;
        this.space = space;
        this.model = model;
        this.notes = notes;
    }

    Ledger build(String text, Warehouse warehouse) {
        return new Build(
                        workshop.project(),
                        workshop.reader().parse(text),
                        workshop.backend(),
                        warehouse,
                        BuildOptions.DEFAULT,
                        Progress.SILENT)
                .run();
    }

    void examine(Trial trial, Consumer<DataProbe> questions) {
        try (Session session = Session.open(workshop.backend(), trial.warehouse(), Warehouse.Access.READ)) {
            questions.accept(new DataProbe(session));
        }
    }

    /** Stages the sources as they are. One that cannot be read is removed, unless none can. */
    Trial raw(List<DraftSource> feeds, List<String> comments) {
        try {
            return stage(feeds);
        } catch (LoadstarException first) {
            for (DraftSource feed : List.copyOf(feeds)) {
                Optional<LoadstarException> failure = open(feed);
                if (failure.isPresent()) {
                    if (feeds.size() == 1 || failure.get().fault() == Fault.ENVIRONMENT) {
                        throw failure.get();
                    }
                    feeds.remove(feed);
                    notes.warn(comments, feed.listed.name() + " is left out: " + brief(failure.get()));
                }
            }
            return stage(feeds);
        }
    }

    private Optional<LoadstarException> open(DraftSource feed) {
        Optional<LoadstarException> failure = failureOf(feed);
        if (failure.filter(found -> found.getMessage().contains("the file's `encoding`"))
                .isPresent()) {
            feed.options.put("encoding", "windows-1252");
            failure = failureOf(feed);
        }
        if (failure.filter(found -> found.getMessage().contains("`bad_values: reject`"))
                        .isPresent()
                && setAside(feed)) {
            failure = Optional.empty();
        }
        if (failure.isEmpty() && feed.options.containsKey("encoding")) {
            notes.warn(
                    feed.notes,
                    feed.listed.origin().shown() + " is not UTF-8. `encoding: windows-1252` is an assumption:"
                            + " check that its accented letters come out right.");
        }
        return failure;
    }

    private boolean setAside(DraftSource feed) {
        feed.options.put("bad_values", "reject");
        Ledger.Entry staged = stage(List.of(feed)).ledger().table(TableNames.staging(feed.name));
        feed.malformed = staged.rejected();
        if (staged.rejected() >= staged.rows()) {
            return false;
        }
        notes.warn(
                feed.notes,
                feed.name + " has " + Counts.of(staged.rejected(), "row")
                        + " that cannot be read. `bad_values: reject` sets them aside in loadstar_rejects, so the star lacks them.");
        return true;
    }

    /** Stages the sources with their types. The reader has the last word: a column that it refuses becomes text. */
    Trial typed(List<DraftSource> feeds) {
        try {
            return stage(feeds);
        } catch (LoadstarException first) {
            for (DraftSource feed : feeds) {
                if (failureOf(feed).isPresent()) {
                    Map<String, DraftSource.Declared> wanted = new LinkedHashMap<>(feed.columns);
                    feed.columns.replaceAll((column, declared) -> DraftSource.Declared.as(Type.TEXT));
                    admit(feed, wanted, List.copyOf(wanted.keySet()));
                }
            }
            return stage(feeds);
        }
    }

    private void admit(DraftSource feed, Map<String, DraftSource.Declared> wanted, List<String> columns) {
        columns.forEach(column -> feed.columns.put(column, Objects.requireNonNull(wanted.get(column))));
        Optional<LoadstarException> failure = failureOf(feed);
        if (failure.isEmpty()) {
            return;
        }
        if (failure.get().fault() == Fault.ENVIRONMENT || columns.isEmpty()) {
            throw failure.get();
        }
        columns.forEach(column -> feed.columns.put(column, DraftSource.Declared.as(Type.TEXT)));
        if (columns.size() == 1) {
            notes.warn(feed.notes, feed.name + "." + columns.get(0) + " is left as text: " + brief(failure.get()));
        } else {
            admit(feed, wanted, columns.subList(0, columns.size() / 2));
            admit(feed, wanted, columns.subList(columns.size() / 2, columns.size()));
        }
    }

    private Optional<LoadstarException> failureOf(DraftSource feed) {
        try {
            stage(List.of(feed));
            return Optional.empty();
        } catch (LoadstarException e) {
            return Optional.of(e);
        }
    }

    private Trial stage(List<DraftSource> feeds) {
        Warehouse warehouse = space.beside(workshop.host());
        Ledger ledger = build(model.apply(feeds), warehouse);
        for (DraftSource feed : feeds) {
            if (!feed.columns.isEmpty()
                    && ledger.table(TableNames.staging(feed.name)).rejected() > feed.malformed) {
                throw new LoadstarException(Fault.DATA, "some of its values do not fit the type that the others have.");
            }
        }
        return new Trial(warehouse, ledger);
    }

    private static String brief(LoadstarException failure) {
        return failure.getMessage().lines().limit(2).map(String::strip).collect(Collectors.joining(" "));
    }
}
