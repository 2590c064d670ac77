package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.Optional;

/**
 * A named expression: a column, a rule or a {@code let}.
 *
 * @param value empty for a column that is the source's column of that name, or after a mistake
 * @param readable false after a mistake
 * @param renamedFrom the name that a column had before
 * @param sortBy the column of its dimension that puts its values in order
 */
public record Definition(
        Word name, Optional<Word> value, boolean readable, Optional<Word> renamedFrom, Optional<Word> sortBy) {
    public Definition(Word name, Optional<Word> value, boolean readable) {
        this(name, value, readable, Optional.empty(), Optional.empty());
    }
}
