package dev.loadstar.sources.document;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A server's documents. */
public interface DocumentStore {
    /** The field that every document has. */
    String ID = "_id";

    /** The collection or the index, as the model names it. */
    String name();

    /** Whether the key {@code a.b} means the member {@code b} of the object {@code a}. */
    default boolean nestsDottedKeys() {
        return false;
    }

    /**
     * Writes every document that the model selects, or fails. It leaves nothing open on the server.
     *
     * @param cutoff which documents it may leave out
     * @param keys the outermost keys that are needed; all, if there are none
     * @throws IOException if the documents cannot be written
     */
    void fetch(Optional<Cutoff> cutoff, List<String> keys, DocumentWriter into) throws IOException;
}
