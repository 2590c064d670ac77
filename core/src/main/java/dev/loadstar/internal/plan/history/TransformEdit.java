package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.Published.Upstream;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Whether the transforms behind a history were edited since it was loaded. The old ones are gone, so their rows cannot be compared. */
enum TransformEdit {
    NONE,
    /** Their sources are as they were, so every difference comes from the edit. */
    ALONE,
    WITH_NEW_INPUT;

    static TransformEdit of(Dimension.Minted dimension, Basis old, Basis now, State state) {
        Upstream before = upstream(old);
        Upstream after = upstream(now);
        if (!old.hasHistory() || !now.hasHistory() || before.wordings().equals(after.wordings())) {
            return NONE;
        }
        // A source of which it had no batch is one that the edit brings in.
        boolean grew = Transform.Derivation.of(dimension.pipeline().sources()).sources().stream()
                .map(source -> Lists.map(state.batchesOf(source), StagedBatch::id))
                .anyMatch(batches ->
                        !before.batches().containsAll(batches) && !Collections.disjoint(before.batches(), batches));
        return !grew && after.batches().containsAll(before.batches()) ? ALONE : WITH_NEW_INPUT;
    }

    private static Upstream upstream(Basis basis) {
        return basis.terms().flatMap(Published.HistoryRules::upstream).orElse(new Upstream(Set.of(), basis.batches()));
    }

    /** Tells of the versions that the edit may have left wrong. */
    List<Step> warnings(HistorySql history) {
        if (this == NONE || (this == ALONE && !history.isDated())) {
            return List.of();
        }
        String edited = history.dimension().tableName() + ": a transform that it reads was edited";
        List<Column> key = history.dimension().naturalKey();
        if (history.isDated()) {
            Sql unsupported = history.sql("""
        from (select distinct {d_key}, d.valid_from from {dimension} d join {log} l on {l_is_of_d} and l.derived < {presence}
              left join {members} m on {d_is_m} and m._at = l.moment where m._at is null) t""").with("d_key", history.key("d"));
            return List.of(
                    Offenders.rows(unsupported, "t", Lists.concat(key, List.of(Table.VALID_FROM)))
                            .warn(
                                    edited + ", and no longer gives a row behind",
                                    "version",
                                    "They stay, as when a source drops an old row. To remove versions, give the dimension a rule that they fail."));
        }
        Sql differing = history.sql(
                        "from {dimension} d join {members} m on {d_is_m} where d.is_current and not {d_is_inferred} and ({differs})")
                .with(
                        "differs",
                        history.context().differ("d", "m", history.change().compared()));
        return List.of(Offenders.rows(differing, "d", key)
                .warn(
                        edited + " while its sources changed, so a new version starts for",
                        "member",
                        "To have an edit make no version, build it first with --staged, which reads no new input."));
    }
}
