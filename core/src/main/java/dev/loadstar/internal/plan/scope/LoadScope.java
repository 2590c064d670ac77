package dev.loadstar.internal.plan.scope;

import dev.loadstar.internal.sql.Sql;
import java.util.Optional;

/** How much of a table a build loads. One scope decides both what is deleted and what is read. */
public sealed interface LoadScope {
    LoadScope SKIP = new Skip();
    LoadScope ALL = new All();

    record Skip() implements LoadScope {}

    record All() implements LoadScope {}

    /**
     * What some batches reach.
     *
     * @param input the staged rows to load, with their files and positions
     * @param stale the rows of a fact that they replace
     */
    record Part(Sql input, Optional<Sql> stale) implements LoadScope {}
}
