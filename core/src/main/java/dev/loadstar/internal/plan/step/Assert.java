package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.graph.Check;
import dev.loadstar.sql.Table;
import java.util.List;

/** A step that changes nothing, and fails the build or warns if something is not so. */
public sealed interface Assert extends Step permits Search, Assert.ModelCheck, Assert.RowsAddUp, Assert.NoAddedColumns {
    /** One of the model's checks that is not a condition on rows. */
    record ModelCheck(Table table, Check check, Evidence evidence) implements Assert {
        @Override
        public List<String> text() {
            return evidence.sql().map(StepText::of).orElse(List.of());
        }
    }

    /** The row equation: each row that the task's table read was loaded, filtered, rejected, merged or a duplicate. */
    record RowsAddUp() implements Assert {
        @Override
        public List<String> text() {
            return List.of();
        }
    }

    /** The user has added no column to a table that is about to be copied without it. */
    record NoAddedColumns(Table stored) implements Assert {
        @Override
        public List<String> text() {
            return List.of();
        }
    }
}
