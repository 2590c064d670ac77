package dev.loadstar.spi.backend;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** What a {@link Transaction} adds if it changes copies of tables, which users' objects and scripts know nothing of. */
public interface ShadowedChanges {
    /**
     * Carries users' indexes and views over to tables that were just made anew, or refuses the change.
     *
     * @param sameColumns whether the tables kept their columns, as staging does in most builds
     */
    void keepUserObjects(List<Reshaping> tables, boolean sameColumns) throws SQLException;

    /** The tables are those that loadstar had made before this transaction. */
    ScriptRunner scripts(Set<String> tables);

    /** Runs the statements of a project's scripts on the copies. */
    interface ScriptRunner {
        /** Runs a statement of a script, or returns false if the caller is to run it after the commit. */
        boolean run(String script, String statement) throws SQLException;

        /** Checks and renews the views over what the scripts have changed. */
        void finish() throws SQLException;
    }
}
