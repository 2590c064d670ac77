package dev.loadstar.spi.backend;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An engine's SQL. It needs no connection. What is only a matter of spelling is an entry in its {@link #templates};
 * what takes logic is a method here.
 */
public interface Dialect extends TemplatedSql {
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

    /** Renders an aggregate over the frame of a named window. */
    Sql render(Expression.Aggregate aggregate, String window);

    /**
     * A quicker spelling of the same expressions, which gives the same values, or else fails as on a bad value where numbers
     * grow large. A query that can be run again tries it first.
     */
    default Optional<Dialect> forSmallNumbers() {
        return Optional.empty();
    }

    /** What need not be rewritten for this engine. */
    default Set<Construct> constructs() {
        return EnumSet.allOf(Construct.class);
    }

    /** A window's first clause, which may be empty. */
    default Sql partitionBy(List<Sql> keys) {
        return keys.isEmpty() ? Sql.EMPTY : Sql.of("partition by {}", Sql.list(keys));
    }

    /** A query that gives one or more rows of literals. */
    default Sql rows(List<String> columns, List<List<Sql>> rows) {
        List<Sql> tuples = Lists.map(rows, row -> Sql.of("({})", Sql.list(row)));
        return Sql.of(
                "with written ({}) as (values {})\nselect * from written", Sql.names(columns), Sql.join(",\n", tuples));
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
        return SqlStatement.createAs(Verb.CREATE_WORK_TABLE, fill(Template.CREATE_WORK_TABLE, Sql.table(name)), select);
    }

    /** Whether it needs an index to find a few rows in a large table, as a row store does. */
    default boolean findsRowsByIndex() {
        return false;
    }

    /** The parts of such an index. */
    default List<Sql> indexParts(List<Column> columns) {
        return Lists.map(
                columns,
                column -> column.type().equals(Type.TEXT)
                        ? fill(Template.INDEXED_TEXT, Sql.name(column.name()))
                        : Sql.name(column.name()));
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

    /** {@link #losslessText(ResultColumn)} from {@code text}, which is the value as the engine writes it. */
    default Sql losslessText(ResultColumn column, Sql text) {
        if (column.jdbcType() != Types.DOUBLE || !column.isExactNumber()) {
            return text;
        }
        return Sql.of("case when abs({value}) < 1e15 then {rounded} else {text} end")
                .with("value", column.value())
                .with("rounded", fifteenDigits(column.value()))
                .with("text", text);
    }

    /** A value of a user's query as text that loses nothing, but for the noise in a double that is declared exact. */
    default Sql losslessText(ResultColumn column) {
        return losslessText(column, asText(column.value()));
    }
}
