package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** The part of a {@link Dialect} that follows from its {@link #templates}. A backend replaces entries there, not these methods. */
public interface TemplatedSql {
    default Templates templates() {
        return Templates.USUAL;
    }

    /** The type of a column in a table's definition. Text must compare and sort by code point. */
    String columnType(Type type);

    default Sql fill(Template template, Sql... arguments) {
        return templates().fill(template, List.of(arguments));
    }

    /** A text value as a JSON string, quotes included; NULL stays NULL or gives {@code null}. */
    default Sql jsonString(Sql text) {
        return fill(Template.JSON_STRING, text);
    }

    /** An equality under which NULL equals NULL, in a form that the engine can join on quickly. */
    default Sql sameOrBothNull(Sql left, Sql right) {
        return fill(Template.SAME_OR_BOTH_NULL, left, right);
    }

    /** Whether two values differ, where NULL differs from all else. It is never NULL itself. */
    default Sql differs(Sql left, Sql right) {
        return fill(Template.DIFFERS, left, right);
    }

    /** A stand-in for a value that is equal only where the value is, and that IN can look up without an index. */
    default Sql inListOperand(Sql value, Type type) {
        return type.equals(Type.TEXT) ? fill(Template.TEXT_IN_LIST, value) : value;
    }

    /** A whole number of any width as a 64-bit one. */
    default Sql asInteger(Sql number) {
        return fill(Template.AS_INTEGER, number);
    }

    /** Any value as the engine writes it. */
    default Sql asText(Sql value) {
        return fill(Template.AS_TEXT, value);
    }

    /** A double as text, by its 15 significant digits. */
    default Sql fifteenDigits(Sql number) {
        return fill(Template.FIFTEEN_DIGITS, number);
    }

    /** A value as a column of a work table that is joined to the columns of real tables. */
    default Sql workColumn(Sql value, Type type) {
        return fill(Template.WORK_COLUMN, value, Sql.raw(columnType(type)));
    }

    /** An item of a WITH clause, computed once where the engine can be told so. */
    default Sql computedOnce(Sql name, Sql select) {
        return fill(Template.COMPUTED_ONCE, name, select);
    }

    /** A subquery that may read the table that its statement changes. */
    default Sql detached(Sql select) {
        return fill(Template.DETACHED, select);
    }

    /** A filter that may fail on a value, in a form that the engine does not take apart to test its parts in another order. */
    default Sql unsplitFilter(Sql condition) {
        return fill(Template.UNSPLIT_FILTER, condition);
    }

    /** One key of an ORDER BY, with NULL last in either direction. */
    default Sql sorted(Sql value, boolean descending) {
        return fill(descending ? Template.DESCENDING : Template.ASCENDING, value);
    }

    default SqlStatement delete(String table, Sql condition) {
        return SqlStatement.delete(fill(Template.DELETE, Sql.table(table), condition));
    }

    default SqlStatement update(Update update) {
        return SqlStatement.update(fill(
                Template.UPDATE,
                Sql.table(update.table()),
                update.source(),
                update.condition(),
                update.assignments(Sql::name),
                update.assignments(column -> Sql.column("d", column))));
    }

    /** What starts the definition of a table that a loader fills, and that is dropped before its transaction ends. */
    default Sql createTransient() {
        return fill(Template.CREATE_TRANSIENT);
    }

    /** Names a query for the rest of a build. */
    default SqlStatement createWorkView(String name, Sql select) {
        return SqlStatement.createAs(Verb.CREATE_VIEW, fill(Template.CREATE_WORK_VIEW, Sql.table(name)), select);
    }

    /** Tells the engine's planner about a table that was just filled, if it needs telling. */
    default Optional<SqlStatement> analyze(String table) {
        Sql analyze = fill(Template.ANALYZE, Sql.table(table));
        return analyze.tables().isEmpty() ? Optional.empty() : Optional.of(SqlStatement.of(Verb.ANALYZE, analyze));
    }
}
