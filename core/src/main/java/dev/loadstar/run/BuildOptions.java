package dev.loadstar.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * What a build is asked to do beyond the ordinary.
 *
 * @param rebuild load the star anew, with fresh keys
 * @param refresh download URLs again, read watermarked sources whole, and compare staging with the files
 * @param allowLoss go on although something that the sources cannot give again is discarded
 * @param asOf the moment that the sources describe, in the model's time zone; now, if it is empty
 * @param forget files of incremental sources whose rows go, each as SOURCE:FILE
 * @param select the tables to build, with what they need and what they would leave wrong; all, if it is empty
 * @param staged take every source as it is staged, and open none
 * @param stagedSources the same for some of the sources
 * @param moved incremental sources that are the same although they are in another place
 */
public record BuildOptions(
        boolean rebuild,
        boolean refresh,
        boolean allowLoss,
        Optional<LocalDateTime> asOf,
        List<String> forget,
        List<String> select,
        boolean staged,
        List<String> stagedSources,
        List<String> moved) {
    public static final BuildOptions DEFAULT =
            new BuildOptions(false, false, false, Optional.empty(), List.of(), List.of(), false, List.of(), List.of());

    public BuildOptions withRebuild(boolean value) {
        return new BuildOptions(value, refresh, allowLoss, asOf, forget, select, staged, stagedSources, moved);
    }

    public BuildOptions withRefresh(boolean value) {
        return new BuildOptions(rebuild, value, allowLoss, asOf, forget, select, staged, stagedSources, moved);
    }

    public BuildOptions withAllowLoss(boolean value) {
        return new BuildOptions(rebuild, refresh, value, asOf, forget, select, staged, stagedSources, moved);
    }

    public BuildOptions withAsOf(LocalDateTime value) {
        return new BuildOptions(
                rebuild,
                refresh,
                allowLoss,
                Optional.of(value.truncatedTo(ChronoUnit.MICROS)),
                forget,
                select,
                staged,
                stagedSources,
                moved);
    }

    /** Takes a date or a timestamp, as {@code --as-of} does. */
    public BuildOptions withAsOf(String value) {
        return withAsOf((LocalDateTime) StrictText.parse(value, Type.TIMESTAMP)
                .orElseThrow(() -> Fault.MODEL.failure(
                        "--as-of takes a date or a timestamp, such as 2024-01-31 or '2024-01-31 18:00', not "
                                + Values.show(value) + ".")));
    }

    public BuildOptions withForget(List<String> value) {
        return new BuildOptions(
                rebuild, refresh, allowLoss, asOf, List.copyOf(value), select, staged, stagedSources, moved);
    }

    public BuildOptions withSelect(List<String> value) {
        return new BuildOptions(
                rebuild, refresh, allowLoss, asOf, forget, List.copyOf(value), staged, stagedSources, moved);
    }

    public BuildOptions withStaged(boolean value) {
        return new BuildOptions(rebuild, refresh, allowLoss, asOf, forget, select, value, stagedSources, moved);
    }

    public BuildOptions withStagedSources(List<String> value) {
        return new BuildOptions(rebuild, refresh, allowLoss, asOf, forget, select, staged, List.copyOf(value), moved);
    }

    public BuildOptions withMoved(List<String> value) {
        return new BuildOptions(
                rebuild, refresh, allowLoss, asOf, forget, select, staged, stagedSources, List.copyOf(value));
    }

    /** Whether any source is taken as it is staged. */
    public boolean takesStaged() {
        return staged || !stagedSources.isEmpty();
    }
}
