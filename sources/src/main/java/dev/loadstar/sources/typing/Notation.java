package dev.loadstar.sources.typing;

import dev.loadstar.spi.source.Convention;
import java.util.Optional;

/** How one column of one file writes its dates or numbers, as detected from all of its cells. */
public interface Notation {
    /** Counts a cell as evidence. One that is no value in any notation, such as a unit, is ignored. */
    void observe(String text);

    /** What to ask the user, if the cells allow two readings or differ in currency. It follows the column's name in a sentence. */
    Optional<String> ambiguity();

    /** Follows the convention of the source's other units, if its own cells prove none. */
    void fallBackOn(Optional<Convention> others);

    /** How its cells are read. Empty if the two conventions read them all alike. */
    Optional<Convention.Use> use();

    /** The cell in the standard notation, or unchanged if it is a value in none. */
    String toStandard(String text) throws BadValue;
}
