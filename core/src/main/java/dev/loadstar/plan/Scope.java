package dev.loadstar.plan;

import dev.loadstar.sql.Sql;
import java.util.Optional;

/** How much of a table a build loads. One scope decides both what is deleted and what is read. */
sealed interface Scope {
    Scope SKIP = new Skip();
    Scope ALL = new All();

    record Skip() implements Scope {}

    record All() implements Scope {}

    /**
     * What some batches reach.
     *
     * @param input the staged rows to load, with their files and positions
     * @param stale the rows of a fact that they replace
     */
    record Part(Sql input, Optional<Sql> stale) implements Scope {}
}
