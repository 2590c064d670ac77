package dev.loadstar.cli.command;

import dev.loadstar.run.BuildOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a build that bear on staging, which {@code stage} takes too. */
class StagingFlags {
    @Option(
            names = "--refresh",
            order = 3,
            description = "Downloads the sources' URLs again, reads watermarked sources whole, and checks staging.")
    boolean refresh;

    @Option(
            names = "--allow-loss",
            order = 4,
            description = "Goes on although something that the sources cannot give again is discarded.")
    boolean allowLoss;

    @Option(
            names = "--as-of",
            order = 5,
            paramLabel = "WHEN",
            description =
                    "The date or timestamp that the sources describe. It dates history and snapshots. Default: now.")
    @Nullable
    String asOf;

    @Option(
            names = "--forget",
            order = 7,
            paramLabel = "SOURCE:FILE",
            description = "Drops the rows of a file that an incremental source has staged. May be repeated.")
    List<String> forget = new ArrayList<>();

    @Option(
            names = "--moved",
            order = 7,
            paramLabel = "SOURCE",
            split = ",",
            description = "Says that an incremental source in another place is the same source. May be repeated.")
    List<String> moved = new ArrayList<>();

    BuildOptions options() {
        BuildOptions options = BuildOptions.DEFAULT
                .withRefresh(refresh)
                .withAllowLoss(allowLoss)
                .withForget(forget)
                .withMoved(moved);
        return asOf == null ? options : options.withAsOf(asOf);
    }
}
