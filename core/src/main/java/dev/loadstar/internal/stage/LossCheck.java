package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Refuses, before any row is read, a build that would lose staged data for good or that relies on a damaged table. */
final class LossCheck {
    private final StagingTasks tasks;
    private final State state;
    private final SourceScanner scanner;
    private final List<Loss> losses = new ArrayList<>();

    LossCheck(StagingTasks tasks, State state, SourceScanner scanner) {
        this.tasks = tasks;
        this.state = state;
        this.scanner = scanner;
    }

    void refuse(List<Staging> sources, StagingOptions options) {
        List<Staging> read = scanner.toRead(sources);
        // Only a source that is read again can be repaired.
        Set<String> unread = new TreeSet<>();
        for (Staging staging : sources) {
            unread.add(staging.name());
            unread.addAll(staging.inputs());
        }
        read.forEach(staging -> unread.remove(staging.name()));
        unread.forEach(source -> tasks.editsOf(source).refuse(source));
        read.forEach(staging -> check(tasks.of(staging)));
        state.sources().keySet().stream()
                .filter(name -> !scanner.order().contains(name))
                .forEach(this::checkRemoved);
        Loss.refuse(losses, options);
    }

    private void check(StagingTask task) {
        String name = task.name();
        if (task.mode() != IncrementalMode.WHOLE && !task.stored().isEmpty()) {
            task.source().changes().check(name, task.options());
        }
        checkUnlisted(task);
        if (task.stored().isEmpty()) {
            addAccumulated(name, task.source().units(), "its `incremental` has changed");
        } else if (task.mode() == IncrementalMode.WHOLE) {
            addAccumulated(name, task.source().units(), "it is no longer `incremental`");
        } else if (task.mode() != IncrementalMode.WATERMARK) {
            losses.addAll(new BatchPlan(task).losses());
        }
    }

    private void checkRemoved(String name) {
        Provenance provenance = state.provenanceOf(name);
        List<Unit> stillThere = state.batchesOf(name).stream()
                .map(StagedBatch::unit)
                .filter(unit -> state.sourceOf(name).mode() == IncrementalMode.FILES
                        && !provenance.deliveries()
                        && !provenance.gone().contains(unit.name())
                        && scanner.hasFile(unit.name()))
                .toList();
        addAccumulated(name, stillThere, "the source is no longer in the model");
    }

    /** Rows whose batch is missing from {@code loadstar_batches} must go. Only published ones can be traced to their files. */
    private void checkUnlisted(StagingTask task) {
        Map<Long, Long> unlisted = task.edits().unlisted();
        if (unlisted.isEmpty() || task.before().mode() == IncrementalMode.WHOLE) {
            return;
        }
        Set<String> contents = contentsOf(task.source().units());
        boolean readable = task.before().mode() == IncrementalMode.FILES
                && state.publishedOf(task.staging().table().name())
                        .map(Published::basis)
                        .filter(basis -> basis.batches().containsAll(unlisted.keySet())
                                && basis.units().size() == basis.batches().size()
                                && contents.containsAll(basis.units().values()))
                        .isPresent();
        if (!readable) {
            String rows = Counts.of(unlisted.values().stream().reduce(0L, Long::sum), "row");
            String what = "of " + rows
                    + ", all that it no longer gives, because staging or loadstar_batches was changed by hand";
            losses.add(new Loss(task.name(), what, Loss.Advice.RESTORE));
        }
    }

    /** Counts as lost all that a source has staged and that these units cannot give again. */
    private void addAccumulated(String source, List<Unit> units, String why) {
        List<StagedBatch> stored = state.batchesOf(source);
        Consumer<StagedBatch> lose =
                batch -> Loss.of(source, batch, why, Loss.Advice.UNDO).ifPresent(losses::add);
        switch (state.sourceOf(source).mode()) {
            case WHOLE -> {}
            case FILES ->
                Retention.gone(stored, units, state.provenanceOf(source)).forEach(lose);
            case SNAPSHOTS -> {
                Set<String> contents = contentsOf(units);
                boolean severalDays =
                        stored.stream().map(StagedBatch::asOf).distinct().count() > 1;
                stored.stream()
                        .filter(batch -> severalDays || !contents.contains(batch.content()))
                        .forEach(lose);
            }
            case WATERMARK -> {
                long rows = StagedBatch.totalRows(stored);
                String what = "of its " + Counts.of(rows, "row") + ", all that it has since changed or purged";
                if (rows > 0) {
                    losses.add(new Loss(source, what + ", because " + why, Loss.Advice.UNDO));
                }
            }
        }
    }

    private static Set<String> contentsOf(List<Unit> units) {
        return units.stream().map(Unit::content).collect(Collectors.toSet());
    }
}
