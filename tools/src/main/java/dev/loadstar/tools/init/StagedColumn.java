package dev.loadstar.tools.init;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;

/**
 * A staged column.
 *
 * @param staged its name in the staging table
 * @param reference the name by which a model reaches it
 * @param present the rows in which it is not NULL
 */
record StagedColumn(String staged, String reference, Type type, long present, long distinct) {
    /** Its name in the star. */
    String name() {
        return NameHints.legal(staged, "column", 58);
    }

    String expression() {
        boolean bare = reference.matches("[a-z][a-z0-9_]*")
                && !reference.matches("and|or|not|case|when|then|else|null|true|false|distinct");
        return bare ? reference : Sql.quote(reference);
    }

    boolean isText() {
        return type.equals(Type.TEXT);
    }

    boolean canBeKey() {
        return isText() || type.equals(Type.INTEGER);
    }

    boolean isMeasure() {
        return type.isNumber() && !NameHints.isIdentifier(name());
    }
}
