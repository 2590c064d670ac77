package dev.loadstar.spi.tools;

import dev.loadstar.compare.Comparison;
import dev.loadstar.draft.Draft;
import dev.loadstar.internal.project.Project;
import dev.loadstar.schedule.Scheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The methods of {@code Loadstar} that use core but are not part of it. They are documented there. */
public interface Tools {
    Draft init(Project project, String from, Optional<String> encoding);

    Comparison compare(Project project, List<String> backends);

    Scheduler scheduler(Project project, Optional<Path> state, Scheduler.Listener listener);
}
