package dev.loadstar.internal.run;

import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.spi.backend.Publication;
import java.util.function.Consumer;

/** Runs a plan for a profile: each claim of the model gets a verdict, and no assertion fails. */
final class ProfileRunner extends StepRunner {
    private final Consumer<Verdict> verdicts;

    ProfileRunner(Publisher publisher, Publication publication, Plan plan, Consumer<Verdict> verdicts) {
        super(publisher, publication, plan);
        this.verdicts = verdicts;
    }

    @Override
    void test(Assert assertion, Plan.Task task) {
        if (assertion instanceof Search search && search.claim().isPresent()) {
            Search.Claim claim = search.claim().get();
            long count = session.number(search.count());
            ExampleTable examples = count == 0 ? ExampleTable.NONE : ExampleTable.fetch(session, search.examples());
            verdicts.accept(
                    new Verdict(claim.table(), claim.kind(), claim.text(), count, examples.columns(), examples.rows()));
        }
    }

    /** The steps for a profile take the place of those that a build runs only when a count gives it cause. */
    @Override
    boolean holds(Condition condition, Plan.Task task) {
        if (condition instanceof Condition.Any
                || condition instanceof Condition.Removed
                || condition instanceof Condition.Flag) {
            return condition == Condition.Flag.PROFILING;
        }
        return super.holds(condition, task);
    }
}
