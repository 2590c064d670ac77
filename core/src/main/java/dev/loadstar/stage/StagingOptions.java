package dev.loadstar.stage;

import dev.loadstar.state.StagedBatch;
import java.time.LocalDate;
import java.util.List;

/**
 * What a build asks of staging.
 *
 * @param day the day that snapshots are copies of
 * @param forget files whose rows go, each as SOURCE:FILE
 */
public record StagingOptions(boolean allowLoss, LocalDate day, List<String> forget) {
    boolean forgets(String source, StagedBatch batch) {
        return forget.contains(source + ":" + batch.unit().name());
    }
}
