package dev.loadstar.internal.plan.scope;

import java.util.Set;

/** What has changed in a table since one of its readers was last loaded. The reader maps it to a {@link LoadScope}. */
public sealed interface Delta {
    Delta NOTHING = new Nothing();
    Delta EVERYTHING = new Everything();
    Delta MEMBERS = new Members();

    record Nothing() implements Delta {}

    record Everything() implements Delta {}

    /** Staged batches that the reader has not consumed, and consumed ones that are gone. */
    record Batches(Set<Long> added, Set<Long> removed) implements Delta {}

    /** A dimension may gain members or shift versions. Whether it has is known only after its load. */
    record Members() implements Delta {}
}
