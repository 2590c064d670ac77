package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a plan is for, apart from the star and the state.
 *
 * @param backend its name, by which the model may give SQL of its own
 * @param run the id that the rows and rejects carry
 * @param now the moment that the build is as of, in the model's time zone
 * @param latest the latest moment that the clock allows; a stored one beyond it was mistyped
 * @param altered the tables whose size is not the one that was published, so that someone else has changed them
 */
public record Request(
        String backend,
        Dialect dialect,
        Capabilities capabilities,
        long run,
        LocalDateTime now,
        LocalDateTime latest,
        boolean rebuild,
        boolean refresh,
        boolean allowLoss,
        Set<String> altered) {
    public SqlContext sqlContext(State state) {
        Set<String> reread = Set.copyOf(Lists.filter(state.sources().keySet(), source -> isReread(state, source)));
        Set<String> inBatches = Set.copyOf(Lists.filter(
                state.batches().keySet(), source -> state.batchesOf(source).size() > 1));
        return new SqlContext(
                dialect,
                capabilities,
                run,
                0,
                rebuild ? Map.of() : state.published(),
                reread,
                inBatches,
                SqlContext.Shortcuts.NONE);
    }

    /** Whether a source was staged again since it was published, from the very same content. */
    private static boolean isReread(State state, String source) {
        List<StagedBatch> batches = state.batchesOf(source);
        return state.publishedOf(TableNames.staging(source))
                .map(Published::basis)
                .filter(old -> !old.batches().containsAll(Lists.map(batches, StagedBatch::id)))
                .filter(old -> batches.stream()
                        .map(StagedBatch::unit)
                        .allMatch(unit -> unit.content().equals(old.units().get(unit.name()))))
                .isPresent();
    }
}
