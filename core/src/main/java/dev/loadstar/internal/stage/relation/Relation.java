package dev.loadstar.internal.stage.relation;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.WatermarkBound;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Rows that the warehouse can read by itself. */
public interface Relation {
    /**
     * How one staged column is read from the relation.
     *
     * @param typed the value where it is plainly of the column's type, and otherwise NULL
     * @param text the value as text
     * @param instant whether that text is a time in UTC, which is yet to become a local one
     * @param offsets for a hidden column of offsets, the relation's own
     */
    record Cell(Sql typed, Sql text, boolean instant, Optional<Sql> offsets) {
        Cell(Sql typed, Sql text, boolean instant) {
            this(typed, text, instant, Optional.empty());
        }
    }

    /** A WHERE clause that keeps the rows from a watermark's bound on, and those that have no mark. */
    static Sql atOrAfter(Sql mark, Sql bound) {
        return Sql.of(" where {mark} is null or {mark} >= {bound}")
                .with("mark", mark)
                .with("bound", bound);
    }

    /** What a message calls it, after the source's name. */
    String subject();

    /** What to do about a value that is not of its column's type. */
    String advice();

    /** A cell for each of the columns. */
    List<Cell> cells(Session session, List<Mapping> columns);

    /** The sources whose staged tables it reads. */
    default Collection<String> inputs() {
        return List.of();
    }

    /** What follows FROM. It may leave out rows that are before a mark. */
    Sql from(Session session, Optional<WatermarkBound> since);
}
