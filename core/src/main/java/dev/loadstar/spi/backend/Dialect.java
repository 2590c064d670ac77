package dev.loadstar.spi.backend;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An engine's SQL, as defaults that it overrides where it differs. It needs no connection. */
public interface Dialect {
    /** What ALTER TABLE can do inside a publication. For the rest, a table is made anew with its rows. */
    enum Altering {
        EVERYTHING,
        NAMES_AND_ADDITIONS,
        NOTHING
    }

    default Altering altering() {
        return Altering.EVERYTHING;
    }

    /** How this engine's SQL is split into tokens. */
    SqlLexer lexer();

    /** Renders a typed expression. */
    Sql render(Expression expression);

    /** The type of a column in a table's definition. Text must compare and sort by code point. */
    String columnType(Type type);

    /** A text value as a JSON string, quotes included; NULL stays NULL or gives {@code null}. */
    Sql jsonString(Sql text);

    /** An equality under which NULL equals NULL, in a form that the engine can join on quickly. */
    default Sql sameOrBothNull(Sql left, Sql right) {
        return Sql.of("{} is not distinct from {}", left, right);
    }

    /** Whether two values differ, where NULL differs from all else. It is never NULL itself. */
    default Sql differs(Sql left, Sql right) {
        return Sql.of("{} is distinct from {}", left, right);
    }

    /** A stand-in for a value that is equal only where the value is, and that IN can look up without an index. */
    default Sql inListOperand(Sql value, Type type) {
        return value;
    }

    /** A whole number of any width as a 64-bit one. */
    default Sql asInteger(Sql number) {
        return Sql.of("cast({} as bigint)", number);
    }

    /** Any value as the engine writes it. */
    default Sql asText(Sql value) {
        return Sql.of("cast({} as text)", value);
    }

    /** A query that gives one or more rows of literals. */
    default Sql rows(List<String> columns, List<List<Sql>> rows) {
        List<Sql> tuples =
                rows.stream().map(row -> Sql.of("({})", Sql.list(row))).toList();
        return Sql.of(
                "with written ({}) as (values {})\nselect * from written", Sql.names(columns), Sql.join(",\n", tuples));
    }

    /** An item of a WITH clause, computed once where the engine can be told so. */
    default Sql computedOnce(Sql name, Sql select) {
        return Sql.of("{} as materialized ({})", name, select);
    }

    /** A subquery that may read the table that its statement changes. */
    default Sql detached(Sql select) {
        return select;
    }

    /** A filter that may fail on a value, in a form that the engine does not take apart to test its parts in another order. */
    default Sql unsplitFilter(Sql condition) {
        return condition;
    }

    default SqlStatement delete(String table, Sql condition) {
        return SqlStatement.delete(table, Optional.of(condition));
    }

    default SqlStatement update(Update update) {
        return SqlStatement.update(Sql.of(
                "update {} as d set {}\nfrom {}\nwhere {}",
                Sql.table(update.table()),
                update.assignments(Sql::name),
                update.source(),
                update.condition()));
    }

    /** One key of an ORDER BY, with NULL last in either direction. */
    default Sql sorted(Sql value, boolean descending) {
        return Sql.of(descending ? "{} desc nulls last" : "{} nulls last", value);
    }

    /** What follows the closing bracket of a table's definition. */
    default Sql tableOptions(Table table) {
        return Sql.EMPTY;
    }

    /** Lines of a table's definition that make its keys quick to look up, for an engine that declares none. */
    default List<Sql> indexes(Table table) {
        return List.of();
    }

    /** The columns of the primary key that is declared for a table that has one. */
    default List<String> primaryKey(Table table) {
        return table.primaryKey();
    }

    /** Keeps a query's rows for the rest of a build. Takes the columns, if any, by which rows will be looked up in it. */
    default SqlStatement createWorkTable(String name, Sql select, List<Column> key) {
        return SqlStatement.createAs(
                Verb.CREATE_WORK_TABLE, Sql.of("create temporary table {}", Sql.table(name)), select);
    }

    /** What starts the definition of a table that a loader fills, and that is dropped before its transaction ends. */
    default Sql createTransient() {
        return Sql.raw("create table");
    }

    /** Names a query for the rest of a build. */
    default SqlStatement createWorkView(String name, Sql select) {
        return SqlStatement.createAs(Verb.CREATE_VIEW, Sql.of("create temporary view {}", Sql.table(name)), select);
    }

    /** A value as a column of a work table that is joined to the columns of real tables. */
    default Sql workColumn(Sql value, Type type) {
        return value;
    }

    /** Tells the engine's planner about a table that was just filled, if it needs telling. */
    default Optional<SqlStatement> analyze(String table) {
        return Optional.empty();
    }

    /**
     * Lets the engine find a batch in a staging table that accumulates, if it would otherwise read all of the table.
     *
     * @param isNew whether the table was made anew just now, and so has no such index
     */
    default Optional<SqlStatement> indexBatches(String table, boolean isNew) {
        return Optional.empty();
    }

    /** A column of a user's table, counted from 1 in a result that has no rows. The session's time zone is taken to be UTC. */
    default DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        return DeclaredColumn.of(none.getMetaData(), index, value);
    }

    /** A value of a user's query as it is stored, where it is plainly of the declared type; otherwise NULL. */
    default Sql typedOrNull(ResultColumn column) {
        boolean whole = Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT).contains(column.jdbcType());
        return whole && column.declared().equals(Type.INTEGER)
                ? column.value()
                : render(new Expression.Literal(null, column.declared()));
    }

    /** A value of a user's query as text that loses nothing, but for the noise in a double that is declared exact. */
    default Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        Sql text = asText(value);
        if (column.jdbcType() == Types.DOUBLE && column.isExactNumber()) {
            text = Sql.of("case when abs({}) < 1e15 then {} else {} end", value, fifteenDigits(value), text);
        }
        return text;
    }

    /** A double as text, by its 15 significant digits. */
    default Sql fifteenDigits(Sql number) {
        return Sql.of("printf('%.15g', {})", number);
    }
}
