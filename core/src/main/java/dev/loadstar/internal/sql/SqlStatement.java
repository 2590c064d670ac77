package dev.loadstar.internal.sql;

import dev.loadstar.sql.Table;
import java.util.Map;
import java.util.Optional;

/**
 * A statement that writes. It says what it does and to which table or view, so that a transaction that works on copies
 * of tables can send it to the right one without reading its text.
 *
 * <p>A factory that takes a statement's whole text takes the first table in it as the target.
 *
 * @param query what fills the table, or defines the view, that it creates
 */
public record SqlStatement(Verb verb, String target, Sql sql, Optional<Sql> query) {
    public enum Verb {
        INSERT,
        UPDATE,
        DELETE,
        CREATE_TABLE,
        /** Creates a table that does not outlast the build. */
        CREATE_WORK_TABLE,
        CREATE_VIEW,
        /** Creates or drops an index. */
        INDEX,
        ALTER_TABLE,
        DROP_TABLE,
        DROP_VIEW,
        ANALYZE
    }

    public static SqlStatement of(Verb verb, Sql sql) {
        return new SqlStatement(verb, sql.tables().get(0), sql, Optional.empty());
    }

    public static SqlStatement insert(Sql sql) {
        return of(Verb.INSERT, sql);
    }

    /** Adds the rows of a query that gives all of the table's columns in order. */
    public static SqlStatement insert(Table table, Sql select) {
        return insert(Sql.of("insert into {table} ({columns})\n{select}")
                .with("table", table)
                .with("columns", Sql.names(table.columnNames()))
                .with("select", select));
    }

    public static SqlStatement update(Sql sql) {
        return of(Verb.UPDATE, sql);
    }

    public static SqlStatement delete(Sql sql) {
        return of(Verb.DELETE, sql);
    }

    /** Deletes the rows that meet a condition, or all of them. */
    public static SqlStatement delete(String table, Optional<Sql> condition) {
        Sql where = condition.map(met -> Sql.of(" where {}", met)).orElse(Sql.EMPTY);
        return delete(Sql.of("delete from {}{}", Sql.table(table), where));
    }

    /** Creates a table or a view from a query. The head is all that comes before AS. */
    public static SqlStatement createAs(Verb verb, Sql head, Sql query) {
        return new SqlStatement(verb, head.tables().get(0), Sql.of("{} as\n{}", head, query), Optional.of(query));
    }

    public static SqlStatement createTable(String table, Sql query) {
        return createAs(Verb.CREATE_TABLE, Sql.of("create table {}", Sql.table(table)), query);
    }

    public static SqlStatement createView(String view, Sql query) {
        return createAs(Verb.CREATE_VIEW, Sql.of("create view {}", Sql.table(view)), query);
    }

    public static SqlStatement index(Sql sql) {
        return of(Verb.INDEX, sql);
    }

    public static SqlStatement alter(String table, Sql action) {
        return of(Verb.ALTER_TABLE, Sql.of("alter table {} {}", Sql.table(table), action));
    }

    public static SqlStatement dropTable(String table) {
        return of(Verb.DROP_TABLE, Sql.of("drop table {}", Sql.table(table)));
    }

    public static SqlStatement dropView(String view) {
        return of(Verb.DROP_VIEW, Sql.of("drop view {}", Sql.table(view)));
    }

    /** The same with some tables in the place of others. */
    public SqlStatement renaming(Map<String, String> tables) {
        return new SqlStatement(
                verb,
                tables.getOrDefault(target, target),
                sql.renaming(tables),
                query.map(select -> select.renaming(tables)));
    }

    /** The statement's text, with each table under its own name. */
    @Override
    public String toString() {
        return sql.toString();
    }
}
