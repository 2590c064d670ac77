package dev.loadstar.internal.plan.scope;

import java.util.Map;

/** How much of a table a build loads, as far as that is known before its dimensions are loaded. */
public sealed interface LoadScope {
    LoadScope SKIP = new Skip();

    record Skip() implements LoadScope {}

    /** Takes the reason in words. */
    record All(String because) implements LoadScope {}

    /** What the changes of some staging tables reach. Takes them by the tables' names. */
    record Part(Map<String, Delta.Batches> changes) implements LoadScope {}
}
