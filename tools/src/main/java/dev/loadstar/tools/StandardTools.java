package dev.loadstar.tools;

import dev.loadstar.compare.Comparison;
import dev.loadstar.draft.Draft;
import dev.loadstar.internal.project.Project;
import dev.loadstar.schedule.Scheduler;
import dev.loadstar.spi.tools.Tools;
import dev.loadstar.tools.compare.Comparer;
import dev.loadstar.tools.init.Drafter;
import dev.loadstar.tools.schedule.CronScheduler;
import dev.loadstar.tools.schedule.Job;
import dev.loadstar.tools.schedule.Time;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The implementation that core finds. */
public final class StandardTools implements Tools {
    @Override
    public Draft init(Project project, String from, Optional<String> encoding) {
        return new Drafter(project).run(from, encoding);
    }

    @Override
    public Comparison compare(Project project, List<String> backends) {
        return Comparer.compare(project, backends);
    }

    @Override
    public Scheduler scheduler(Project project, Optional<Path> state, Scheduler.Listener listener) {
        Path folder = state.orElse(project.folder().resolve(".loadstar/schedule"));
        return new CronScheduler(Job.of(project), folder, listener, Time.REAL);
    }
}
