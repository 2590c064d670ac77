package dev.loadstar.internal.model;

import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import java.util.Optional;

/**
 * An entry of {@code queries}. It has a question, a {@code select}, or the engine's own SQL.
 *
 * @param chart empty where the model leaves it open
 * @param materialize whether its rows are published as the table {@code mart_<name>}
 */
public record SavedQuery(
        Word name,
        Optional<Question> question,
        Optional<SelectText> select,
        Optional<QueryModel> sql,
        Optional<Chart> chart,
        boolean materialize,
        Optional<String> description) {
    /** How the pages draw an answer. */
    public enum Chart {
        TABLE,
        BAR,
        LINE,
        NUMBER
    }

    /** One of its answer's warnings, for a place where other queries' are shown too. */
    public String about(String warning) {
        return "The query " + name.text() + ": " + warning;
    }
}
