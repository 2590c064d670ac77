package dev.loadstar.answer;

import dev.loadstar.model.Question;
import dev.loadstar.state.RunHistory;

/**
 * An open view of a built warehouse. It only reads, and all that it answers comes from one state of the star. While it
 * is open, an engine that locks its file cannot be built, so close it soon. Not thread-safe.
 */
public abstract class Answers implements AutoCloseable {
    public abstract Answer to(Question question);

    /** The answer to one of the model's {@code queries}. */
    public abstract Answer to(String savedQuery);

    /** The backend's name. */
    public abstract String backend();

    public abstract RunHistory history(int mostRuns);

    /**
     * Fails if a build has changed the tables' columns since this was opened. A server may show such a table as empty to
     * an older transaction, so the answers so far must then be asked for again.
     */
    public abstract void requireSameTables();

    @Override
    public abstract void close();
}
