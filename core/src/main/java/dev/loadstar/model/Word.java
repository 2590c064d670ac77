package dev.loadstar.model;

/**
 * A name or an expression, and where it is written.
 *
 * @param verbatim whether the text stands at its place character for character, so that an offset is a column
 */
public record Word(String text, Place place, boolean verbatim) {
    private static final Place NOWHERE = new Place(0, 0);

    /** A word of a question that is asked outside the model. */
    public static Word asked(String text) {
        return new Word(text, NOWHERE, false);
    }

    public boolean isAsked() {
        return place.equals(NOWHERE);
    }

    public Place placeOf(int offset) {
        return verbatim
                ? new Place(place.line(), place.column() + Math.max(0, Math.min(offset, text.length())))
                : place;
    }
}
