package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A step that changes nothing, and fails the build or warns if something is not so. */
public sealed interface Assert extends Step permits Search, Assert.ModelCheck, Assert.RowsAddUp, Assert.NoAddedColumns {
    @Override
    default List<String> text() {
        return List.of();
    }

    /**
     * One of the model's checks that is not a condition on rows.
     *
     * @param query gives what it is judged on; empty if the table's counts do
     * @param now the moment that the build is as of
     */
    record ModelCheck(Table table, Check check, Optional<Sql> query, LocalDateTime now) implements Assert {
        @Override
        public List<String> text() {
            return query.map(StepText::of).orElse(List.of());
        }
    }

    /** The row equation: each row that the task's table read was loaded, filtered, rejected, merged or a duplicate. */
    record RowsAddUp() implements Assert {}

    /** The user has added no column to a table that is about to be copied without it. */
    record NoAddedColumns(Table stored) implements Assert {}
}
