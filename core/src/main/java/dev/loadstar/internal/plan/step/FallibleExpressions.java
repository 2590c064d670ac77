package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import java.util.List;

/**
 * A table's expressions that can fail on a value. Engines name neither the expression nor the row, so after such a
 * failure each is tried alone, on ever fewer rows.
 *
 * @param inputs the statements that prepare the joins
 * @param early those that are computed while rows are joined and repeats are found
 * @param setup the statements that find the repeats
 * @param late those that are computed after that
 * @param untried those that use a role's columns, which a rollback takes back
 */
public record FallibleExpressions(
        String table,
        String source,
        List<Formula> rules,
        List<SqlStatement> inputs,
        List<Suspect> early,
        List<SqlStatement> setup,
        List<Suspect> late,
        List<Formula> untried) {
    /**
     * One expression, and the rows that it is computed for.
     *
     * @param value the expression, NULL for a row that is removed before it
     */
    public record Suspect(Formula formula, Sql value, Sql from) {
        /** A query that fails if the expression does for one of the rows in a range of positions. */
        public Sql attempt(long first, long last) {
            Sql within = Sql.of("{position} between {first} and {last}")
                    .with("position", InputSql.POSITION)
                    .with("first", first)
                    .with("last", last);
            return Sql.of("select count(distinct case when {within} then {value} end) from {from} where {within}")
                    .with("within", within)
                    .with("value", value)
                    .with("from", from);
        }

        /** The file, the row and the values that the expression takes there. */
        public Examples inputsAt(long position) {
            List<Expression.Reference> shown = InputSql.located(Expressions.references(formula.value()));
            Sql row = Sql.of("from {} where {}", from, Sql.of("{} = {}", InputSql.POSITION, Sql.number(position)));
            Sql query = Sql.of("select {} {}", InputSql.select(shown), row);
            return Examples.of(query, InputSql.columns(shown));
        }
    }

    /** Whether it is one of the table's rules. */
    public boolean isRule(Suspect suspect) {
        return rules.stream()
                .anyMatch(rule -> rule.place().equals(suspect.formula().place()));
    }

    /** A row's place in source order as one number. */
    public static long position(long ordinal, long row) {
        return ordinal * InputSql.ROWS_PER_UNIT + row;
    }
}
