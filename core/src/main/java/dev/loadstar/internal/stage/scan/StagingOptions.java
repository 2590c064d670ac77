package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.state.StagedBatch;
import java.time.LocalDate;
import java.util.List;

/**
 * What a build asks of staging.
 *
 * @param day the day that snapshots are copies of
 * @param forget files whose rows go, each as SOURCE:FILE, or SOURCE:FILE@BATCH for one delivery
 * @param moved sources that are the same although they are in another place
 * @param recount whether to count the rows of staging, however large it is
 */
public record StagingOptions(
        boolean allowLoss, LocalDate day, List<String> forget, List<String> moved, boolean recount) {
    boolean forgets(String source, StagedBatch batch) {
        return forget.stream().anyMatch(request -> names(request, source, batch));
    }

    static boolean names(String request, String source, StagedBatch batch) {
        String file = source + ":" + batch.name();
        return request.equals(file) || request.equals(file + "@" + batch.id());
    }
}
