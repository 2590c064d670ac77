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
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to write one table's SQL, and the steps that any load needs.
 *
 * @param number the table's place in the plan, which keeps its work tables apart from the others'
 * @param reread the sources that were staged again since they were published, from the very same content
 * @param inBatches the sources that have several batches
 */
public record SqlContext(
        Dialect dialect,
        Capabilities capabilities,
        long run,
        int number,
        Map<String, Published> published,
        Set<String> reread,
        Set<String> inBatches,
        Shortcuts shortcuts) {
    /**
     * What makes a fact's lookups quicker, as found once its dimensions are loaded.
     *
     * @param manyVersions the dimensions in which a member has so many versions that trying each would be slow
     * @param excerpts by dimension, a work table that has all of it that is looked up
     */
    public record Shortcuts(Set<String> manyVersions, Map<String, String> excerpts) {
        public static final Shortcuts NONE = new Shortcuts(Set.of(), Map.of());
    }

    /** More than any plan has tables. */
    private static final int ASIDE = 1_000_000;

    Optional<Published> publishedOf(Dimension dimension) {
        return Optional.ofNullable(published.get(dimension.tableName()));
    }

    /** The last key that earlier builds minted, whether or not its row is still there. */
    public long highestKey(Dimension dimension) {
        return publishedOf(dimension).map(Published::highestKey).orElse(0L);
    }

    public long publishedRows(Dimension dimension) {
        return publishedOf(dimension).map(Published::rows).orElse(0L);
    }

    public Sql render(Expression expression) {
        return dialect.render(expression);
    }

    /** An expression as a column of a work table. */
    public Sql stored(Expression expression) {
        return dialect.workColumn(render(expression), expression.type());
    }

    /** Formulas as columns of a work table, by their names, in a map that may be changed. */
    public Map<String, Sql> stored(List<Formula> formulas) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        formulas.forEach(column -> columns.put(column.name(), stored(column.value())));
        return columns;
    }

    public List<Sql> values(List<Formula> formulas) {
        return Lists.map(formulas, formula -> render(formula.value()));
    }

    public Sql literal(@Nullable Object value, Type type) {
        return render(new Expression.Literal(value, type));
    }

    public Sql text(String value) {
        return literal(value, Type.TEXT);
    }

    public Sql bool(boolean value) {
        return literal(value, Type.BOOLEAN);
    }

    public Sql timestamp(@Nullable LocalDateTime value) {
        return literal(value, Type.TIMESTAMP);
    }

    /** For the rows of another table, whose work tables must not take the names of this one's. */
    public SqlContext aside() {
        return numbered(number + ASIDE);
    }

    public SqlContext numbered(int other) {
        return new SqlContext(dialect, capabilities, run, other, published, reread, inBatches, shortcuts);
    }

    public SqlContext with(Shortcuts found) {
        return new SqlContext(dialect, capabilities, run, number, published, reread, inBatches, found);
    }

    public String workTable(String purpose) {
        return Transaction.WORK + number + "_" + purpose;
    }

    public Sql ascending(List<Sql> values) {
        return Sql.list(Lists.map(values, value -> dialect.sorted(value, false)));
    }

    /** Whether any of the values differs from its counterpart. */
    public Sql differ(List<Sql> left, List<Sql> right) {
        return Clauses.any(Lists.generate(left.size(), i -> dialect.differs(left.get(i), right.get(i))));
    }

    /** Whether two relations differ in any of some columns. */
    public Sql differ(String left, String right, List<String> names) {
        return differ(Clauses.columns(left, names), Clauses.columns(right, names));
    }

    /** One side of an IN, or of a join without an index, whose values have these types. */
    public List<Sql> operands(List<Sql> values, List<Type> types) {
        return Lists.generate(values.size(), i -> dialect.inListOperand(values.get(i), types.get(i)));
    }

    /** The same as a list, for values that have the types of some expressions. */
    public Sql inListOperand(List<Sql> values, List<? extends Expression> like) {
        return Sql.list(operands(values, Lists.map(like, Expression::type)));
    }

    /** The same for one text. */
    public Sql textOperand(Sql text) {
        return dialect.inListOperand(text, Type.TEXT);
    }

    /** Whether a value is among those of a query that may read the very table that the statement changes. */
    public Sql isIn(Sql value, Sql query) {
        return Sql.of("{} in ({})", value, dialect.detached(query));
    }

    /** Sets columns in the rows d of a table that have a partner in a source. */
    public Step update(String table, Map<String, Sql> values, Sql source, Sql condition) {
        return Step.run(dialect.update(new Update(table, values, source, condition)));
    }

    /** Adds the rows of a query that gives all of a control table's columns in order. */
    public Step insert(ControlTable control, Sql select) {
        Sql target = Sql.of("{} ({})", control.table(), control.columnNames());
        return Step.run(SqlStatement.insert(Sql.of("insert into {}\n{}", target, select)));
    }

    public Step delete(String table, Sql condition) {
        return Step.run(dialect.delete(table, condition));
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

    /** Deletes a table's rows from a control table. */
    public Step forget(ControlTable control, String table) {
        Sql own = Sql.of("\"table\" = {}", text(table));
        return ifAny(control, own, new Write.Forget(control.name(), own));
    }

    /** Deletes the rows of a control table that meet any condition, which few builds find. */
    public Step deleteIfAny(ControlTable control, Sql condition) {
        return ifAny(control, condition, delete(control.name(), condition));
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
