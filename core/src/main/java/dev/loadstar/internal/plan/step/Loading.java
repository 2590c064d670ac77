package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A publication that is under way, as a {@link Step.Later} sees it. */
public interface Loading {
    Workspace workspace();

    /** Runs steps as a part of the task at hand. */
    default void run(List<Step> steps) {
        run(Map.of(), steps);
    }

    /** The same, with some work tables in the place of the tables that the steps name. */
    void run(Map<String, String> standIns, List<Step> steps);

    /** A table's state as the steps so far have left it. */
    Published state(String table);

    /** Keeps a number with a table's state, or forgets it. */
    void tally(String table, String name, Optional<Long> number);

    /** The rows in which this build has changed a table. Empty unless a step has recorded them. */
    Optional<TableChange> changeOf(String table);

    void record(String table, Optional<TableChange> change);

    /** Whether the rows that this build appended to a fact can be told by their {@code _run}. */
    boolean marksRun(Table fact);
}
