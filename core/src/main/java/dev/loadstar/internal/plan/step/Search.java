package dev.loadstar.internal.plan.step;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * Looks for rows that should not be there, and fails the build or warns with a few of them.
 *
 * @param count gives how many there are
 * @param headline a sentence that ends in that count, given without it
 * @param noun what is counted; empty if the headline is whole as it is
 * @param fault what the build fails with; empty if it only warns
 * @param broken the part of the model that an alert names
 * @param causes searches whose warnings go into this one's message
 */
public record Search(
        Sql count,
        String headline,
        String noun,
        Examples examples,
        String advice,
        Optional<Fault> fault,
        Optional<Claim> claim,
        List<Breach.Part> broken,
        List<Search> causes)
        implements Assert {
    /** Something that the model says of the data, on which a profile reports. */
    public record Claim(String table, Verdict.Kind kind, String text) {}

    /** The same search, as the test of a claim. It must count rows. */
    public Search testing(String table, Verdict.Kind kind, String text) {
        return with(Optional.of(new Claim(table, kind, text)), broken, causes);
    }

    /** The same search, where a profile has nothing to report. */
    public Search unclaimed() {
        return with(Optional.empty(), broken, causes);
    }

    public Search guarding(Breach.Kind kind, List<String> names) {
        return with(claim, List.of(new Breach.Part(kind, names)), causes);
    }

    public Search explainedBy(List<Search> searches) {
        return with(claim, broken, searches);
    }

    private Search with(Optional<Claim> tested, List<Breach.Part> parts, List<Search> searches) {
        return new Search(count, headline, noun, examples, advice, fault, tested, parts, searches);
    }

    @Override
    public List<String> text() {
        return Lists.concat(StepText.of(count), StepText.of(causes));
    }
}
