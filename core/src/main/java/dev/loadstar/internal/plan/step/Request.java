package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.plan.DefinitionFingerprints;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Set;

/**
 * What a plan is for, apart from the star and the state.
 *
 * @param backend its name, by which the model may give SQL of its own
 * @param run the id that the rows and rejects carry
 * @param now the moment that the build is as of, in the model's time zone
 * @param altered the tables whose size is not the one that was published, so that someone else has changed them
 */
public record Request(
        String backend,
        Dialect dialect,
        Capabilities capabilities,
        long run,
        LocalDateTime now,
        boolean rebuild,
        boolean allowLoss,
        Set<String> altered) {
    public SqlContext writer(State state) {
        return new SqlContext(
                dialect,
                capabilities,
                run,
                0,
                rebuild ? Map.of() : state.published(),
                new DefinitionFingerprints(state).reread());
    }
}
