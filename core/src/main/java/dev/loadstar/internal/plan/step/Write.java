package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A change of rows that the backend may make in its own way, such as by replacing a partition, or at the commit. */
public sealed interface Write extends Step {
    static Step deleteAll(Table table) {
        return new Delete(table, Optional.empty());
    }

    static Step delete(Table table, Sql condition) {
        return new Delete(table, Optional.of(condition));
    }

    /** Deletes the rows that meet a condition, or all of them. */
    record Delete(Table table, Optional<Sql> condition) implements Write {
        @Override
        public List<String> text() {
            return StepText.of(SqlStatement.delete(table.name(), condition));
        }
    }

    /** Deletes from a control table, by a condition that reads no other table. */
    record Forget(String table, Sql condition) implements Write {
        @Override
        public List<String> text() {
            return StepText.of(SqlStatement.delete(table, Optional.of(condition)));
        }
    }

    /** Adds a query's rows, and counts them as loaded. A generated dimension has no input, so its rows count as read too. */
    record Append(Table table, Sql select) implements Write {
        @Override
        public List<String> text() {
            return StepText.of(SqlStatement.insert(table, select));
        }
    }

    /**
     * Replaces a mart's rows, and its table if its columns have changed. It is one step because only the engine can tell
     * the columns of a query in its own SQL.
     *
     * @param typed empty for a query in the engine's own SQL
     * @param surely whether it is known to be out of date, and not merely able to be
     * @param create its table's definition; empty where the engine works it out
     */
    record Refresh(
            String mart,
            Optional<Derived> before,
            Optional<Mart.Typed> typed,
            Sql select,
            String definition,
            boolean surely,
            Optional<SqlStatement> create)
            implements Write {
        @Override
        public List<String> text() {
            SqlStatement table = create.orElse(SqlStatement.createTable(mart, Sql.of("{} limit 0", select)));
            List<String> lines = new ArrayList<>(List.of(StepText.comment(words())));
            if (before.isEmpty()) {
                lines.addAll(StepText.of(table));
            } else if (surely || create.isEmpty()) {
                lines.addAll(StepText.block(
                        "if its columns have changed", StepText.of(SqlStatement.dropTable(mart), table)));
            }
            lines.addAll(StepText.of(
                    SqlStatement.delete(mart, Optional.empty()),
                    SqlStatement.insert(Sql.of("insert into {}\n{}", Sql.table(mart), select))));
            return lines;
        }

        private String words() {
            if (surely) {
                return "redoes all of its rows, since "
                        + (before.isEmpty() ? "it is new" : "it or a table that it reads was edited or made anew");
            }
            return typed.isEmpty()
                    ? "redoes all of its rows, since its query is the engine's own"
                    : "redoes only the rows that the changes of "
                            + String.join(", ", typed.get().reads()) + " reach, or else all of them, as follows";
        }
    }
}
