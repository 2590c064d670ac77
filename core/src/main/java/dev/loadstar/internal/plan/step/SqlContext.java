package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What writing one table's SQL takes.
 *
 * @param number the table's place in the plan, which keeps its work tables apart from the others'
 * @param reread the sources that were staged again since they were published, from the very same content
 */
public record SqlContext(
        Dialect dialect,
        Capabilities capabilities,
        long run,
        int number,
        Map<String, Published> published,
        Set<String> reread) {
    /** More than any plan has tables. */
    private static final int ASIDE = 1_000_000;

    /** The last key that earlier builds minted, whether or not its row is still there. */
    public long highestKey(Dimension dimension) {
        return Optional.ofNullable(published.get(dimension.table().name()))
                .map(Published::highestKey)
                .orElse(0L);
    }

    public long publishedRows(Dimension dimension) {
        return Optional.ofNullable(published.get(dimension.table().name()))
                .map(Published::rows)
                .orElse(0L);
    }

    public Sql render(Expression expression) {
        return dialect.render(expression);
    }

    /** An expression as a column of a work table. */
    public Sql stored(Expression expression) {
        return dialect.workColumn(render(expression), expression.type());
    }

    public List<Sql> values(List<Formula> formulas) {
        return formulas.stream().map(formula -> render(formula.value())).toList();
    }

    public Sql literal(@Nullable Object value, Type type) {
        return render(new Expression.Literal(value, type));
    }

    public Sql text(String value) {
        return literal(value, Type.TEXT);
    }

    /** For the rows of another table, whose work tables must not take the names of this one's. */
    public SqlContext aside() {
        return numbered(number + ASIDE);
    }

    public SqlContext numbered(int other) {
        return new SqlContext(dialect, capabilities, run, other, published, reread);
    }

    public String workTable(String purpose) {
        return Transaction.WORK + number + "_" + purpose;
    }

    public Sql ascending(List<Sql> values) {
        return Sql.list(
                values.stream().map(value -> dialect.sorted(value, false)).toList());
    }

    /** Whether any of the values differs from its counterpart. */
    public Sql differ(List<Sql> left, List<Sql> right) {
        return Clauses.any(IntStream.range(0, left.size())
                .mapToObj(i -> dialect.differs(left.get(i), right.get(i)))
                .toList());
    }

    /** One side of an IN, whose values have the types of some expressions. */
    public Sql inListOperand(List<Sql> values, List<? extends Expression> like) {
        return Sql.list(IntStream.range(0, values.size())
                .mapToObj(i -> dialect.inListOperand(values.get(i), like.get(i).type()))
                .toList());
    }

    public Step update(Table table, Map<String, Sql> values, Sql source, Sql condition) {
        return Step.run(dialect.update(new Update(table.name(), values, source, condition)));
    }

    public List<Step> createWork(String name, Sql select) {
        return createWork(name, select, List.of());
    }

    /** The same for a table in which rows are looked up by a key. */
    public List<Step> createWork(String name, Sql select, List<Column> key) {
        return Lists.concat(List.of(Step.run(dialect.createWorkTable(name, select, key))), analyze(name));
    }

    public Step dropWork(String name) {
        return Step.run(SqlStatement.dropTable(name));
    }

    public Step createView(String name, Sql select) {
        return Step.run(dialect.createWorkView(name, select));
    }

    public Step dropView(String name) {
        return Step.run(SqlStatement.dropView(name));
    }

    /** Deletes a table's rows from a control table. */
    public Step forget(ControlTable control, String table) {
        Sql own = Sql.of("\"table\" = {}", text(table));
        return ifAny(control, own, new Write.Forget(control.name(), own));
    }

    /** Deletes the rows of a control table that meet any condition. */
    public Step delete(ControlTable control, Sql condition) {
        return ifAny(control, condition, Step.run(dialect.delete(control.name(), condition)));
    }

    /** A shadow transaction may copy the whole table for a delete, even for one that finds nothing. */
    private static Step ifAny(ControlTable control, Sql condition, Step delete) {
        Sql first = Sql.of("select 1 as n from {} where {} limit 1", control.table(), condition);
        return Step.ifAny(Clauses.countOf(first), List.of(delete));
    }

    public List<Step> analyze(String table) {
        return dialect.analyze(table).map(Step::run).stream().toList();
    }
}
