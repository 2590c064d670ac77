package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.plan.ProfilePlanner;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.profile.Profile;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;

/** Stages a model's sources in a scratch warehouse, and measures them and the model's claims there. */
public final class Profiling {
    private Profiling() {}

    /** Profiles the model in a scratch warehouse, which is made beside that of {@code template}. */
    public static Profile run(Build template) {
        try (ScratchSpace space = new ScratchSpace()) {
            Warehouse scratch = space.beside(template.warehouse());
            Build build = new Build(
                    template.project(),
                    template.model().lenient(),
                    template.backend(),
                    scratch,
                    BuildOptions.DEFAULT,
                    template.progress(),
                    template.home());
            List<Verdict> verdicts = new ArrayList<>();
            Ledger ledger = build.run(ProjectScripts.NONE, publisher -> {
                Planning planning = publisher.planning();
                Plan plan = ProfilePlanner.plan(planning.star(), planning.state(), planning.request());
                publisher.publish(plan, publication -> new ProfileRunner(publisher, publication, plan, verdicts::add));
            });
            try (Session session = Session.open(template.backend(), scratch, Warehouse.Access.READ)) {
                State state = new StateStore(session).read();
                List<Profile.SourceProfile> sources = new ArrayList<>();
                Journal journal = new Journal(ledger.backend(), ledger.warehouse(), template.progress());
                for (SourceModel source : template.model().sources()) {
                    Table staged = state.existing(
                                    TableNames.staging(source.name().text()))
                            .orElseThrow();
                    journal.step(
                            "profile " + staged.name(), () -> sources.add(new ColumnProfiler(session).profile(staged)));
                }
                return new Profile(sources, verdicts);
            }
        }
    }
}
