package dev.loadstar.sources.typing;

import dev.loadstar.spi.source.Convention;
import java.util.Optional;

/** How one column of one file writes its values, as learnt from all of them. */
public interface Notation {
    /** Takes note of a cell. One that is a value in no notation, such as a unit, counts for nothing. */
    void observe(String text);

    /** What to ask the user, if the cells allow two readings. It follows the column's name in a sentence. */
    Optional<String> ambiguity();

    /** Takes the convention of the source's other units, for the case that its own cells prove none. */
    void fallBackOn(Optional<Convention> others);

    /** How its cells are read. Empty if the two conventions read them all alike. */
    Optional<Convention.Use> use();

    /** The cell in the standard notation, or unchanged if it is a value in none. */
    String toStandard(String text) throws BadValue;
}
