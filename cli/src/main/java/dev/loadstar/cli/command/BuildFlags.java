package dev.loadstar.cli.command;

import dev.loadstar.run.BuildOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of a build, which {@code plan} takes too. */
final class BuildFlags extends StagingFlags {
    @Option(names = "--rebuild", order = 2, description = "Loads the star anew, with fresh keys.")
    boolean rebuild;

    @Option(
            names = "--select",
            order = 6,
            paramLabel = "TABLE",
            split = ",",
            description =
                    "Builds only this table, what it needs, and what its changes would leave wrong. May be repeated.")
    List<String> select = new ArrayList<>();

    @Option(names = "--staged", order = 8, description = "Publishes what is staged, and opens no source.")
    boolean staged;

    @Option(
            names = "--staged-source",
            order = 9,
            paramLabel = "SOURCE",
            split = ",",
            description = "The same for this source alone; the others are read. May be repeated.")
    List<String> stagedSources = new ArrayList<>();

    @Override
    BuildOptions options() {
        return super.options()
                .withRebuild(rebuild)
                .withSelect(select)
                .withStaged(staged)
                .withStagedSources(stagedSources);
    }
}
