package dev.loadstar.internal.graph;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a dimension keeps track of besides its members' present values.
 *
 * @param marksDeletes whether it flags the members that its source lacks
 * @param infers whether some role mints a member for an orphan
 */
public record Tracking(Optional<History> history, boolean marksDeletes, boolean infers) {
    static final Tracking NONE = new Tracking(Optional.empty(), false, false);
    public static final Column IS_DELETED = new Column("is_deleted", Type.BOOLEAN);
    public static final Column IS_INFERRED = new Column("is_inferred", Type.BOOLEAN);

    /**
     * Type 2 history.
     *
     * @param tracked the columns whose changes make versions
     * @param dated when each row of the input was true, never NULL; without it, a row is true as of its build
     */
    public record History(List<String> tracked, Optional<Formula> dated) {
        public static final LocalDateTime BEGINNING = LocalDateTime.of(1, 1, 1, 0, 0);
        public static final LocalDateTime END = LocalDateTime.of(9999, 12, 31, 0, 0);

        /** A date or a timestamp as a moment that some version holds, with NULL at one end of time. */
        public static Formula moment(Formula written, boolean nullIsNewest) {
            Expression last = new Expression.Literal(END.minus(1, ChronoUnit.MICROS), Type.TIMESTAMP);
            Map<String, Expression> names = Map.of(
                    "t",
                    Expressions.cast(Instants.detached(written.value()), Type.TIMESTAMP),
                    "last",
                    last,
                    "absent",
                    nullIsNewest ? last : new Expression.Literal(BEGINNING, Type.TIMESTAMP));
            return written.with(Instants.ordered(
                    Snippet.compile("case when t is null then absent when t > last then last else t end", names),
                    Instants.attached(written.value())));
        }
    }

    /** Whether it has a history that the rows of its input date. */
    public boolean isDated() {
        return history.flatMap(History::dated).isPresent();
    }

    /** The columns that it adds to the table. */
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        history.ifPresent(kept -> columns.addAll(List.of(Table.VALID_FROM, Table.VALID_TO, Table.IS_CURRENT)));
        if (marksDeletes) {
            columns.add(IS_DELETED);
        }
        if (infers) {
            columns.add(IS_INFERRED);
        }
        return columns;
    }
}
