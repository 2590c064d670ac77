package dev.loadstar.backend.mysql;

import static dev.loadstar.backend.mysql.MysqlSession.onMariaDb;
import static dev.loadstar.backend.mysql.MysqlSession.onMysql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.render.Binding;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Expressions in the SQL that MySQL and MariaDB share. Their functions answer a bad value with a warning, which is
 * lost in a query and fatal in an INSERT, so no function is given one: each is checked first.
 */
final class MysqlExpressions implements MysqlNumbers, MysqlTexts, MysqlSearches, MysqlDates {
    static final String OPAQUE = "rand() < 2";

    /** MySQL computes a derived table of constants while it plans, unless it expects several rows, as it does of this. */
    private static final String ONE_ROW = "from json_table('[1]', '$[*]' columns (_n for ordinality)) as _one limit 2";

    @Override
    public Sql render(Expression expression) {
        return Sql.raw(new LongTexts(this).checked(expression, sql(expression)));
    }

    @Override
    public String sql(Expression expression) {
        List<Expression> parts = DeepExpressions.cut(expression);
        if (parts.isEmpty()) {
            return MysqlNumbers.super.sql(expression);
        }
        List<Binding> bindings = Lists.generate(
                parts.size(),
                i -> new Binding("_part" + i, sql(parts.get(i)), parts.get(i).type()));
        String table = "_cut_" + Integer.toHexString(bindings.get(0).value().hashCode());
        Expression rest = Expressions.replace(
                expression,
                part -> Optional.of(parts.indexOf(part))
                        .filter(place -> place >= 0)
                        .map(place -> new Expression.Reference(
                                table, bindings.get(place).name(), part.type())));
        return bind(table, bindings, sql(rest));
    }

    @Override
    public Templates templates() {
        return MysqlDialect.TEMPLATES;
    }

    @Override
    public String typeName(Type type) {
        return switch (type.kind()) {
            case TEXT -> "char character set utf8mb4";
            case INTEGER, BOOLEAN -> "signed";
            case TIME -> "time(6)";
            case TIMESTAMP -> "datetime(6)";
            case DECIMAL, DOUBLE, DATE -> type.toString();
        };
    }

    /** A sort with a LIMIT compares only a quarter of what a plain TEXT holds. */
    String columnType(Type type) {
        return columnType(type, MysqlSession.COLLATE);
    }

    private String columnType(Type type, String collate) {
        return switch (type.kind()) {
            case TEXT -> "mediumtext character set utf8mb4 " + collate;
            case INTEGER -> "bigint";
            case BOOLEAN -> "boolean";
            case DECIMAL, DOUBLE, DATE, TIME, TIMESTAMP -> typeName(type);
        };
    }

    @Override
    public String literal(@Nullable Object value, Type type) {
        if (value instanceof Boolean truth) {
            // A bare TRUE in GROUP BY or ORDER BY would mean a column's position.
            return cast(truth ? "1" : "0", type);
        }
        if (value instanceof Double number) {
            String digits = Double.toString(number + 0.0);
            return "(" + digits + (digits.contains("E") ? ")" : "E0)");
        }
        return MysqlNumbers.super.literal(value, type);
    }

    @Override
    public String bind(List<Binding> bindings, String body) {
        return bindings.isEmpty() ? body : bind("_bound", bindings, body);
    }

    /**
     * MySQL gets a derived table. MariaDB lets no such table see the outer row, and gets a JSON_TABLE, which values cross
     * as text; there MySQL would hide the row from a subquery. Only what surrounds the values differs, so each is
     * written once.
     */
    private String bind(String table, List<Binding> bindings, String body) {
        String values = bindings.stream()
                .map(binding ->
                        fill("{0}({1}) {2}", onMariaDb("concat"), binding.value(), onMysql("as " + binding.name())))
                .collect(Collectors.joining(", "));
        String columns = IntStream.range(0, bindings.size())
                .mapToObj(i -> fill(
                        "{0} {1} path '$[{2}]'",
                        bindings.get(i).name(), columnType(bindings.get(i).type(), MysqlSession.MARIADB_COLLATE), i))
                .collect(Collectors.joining(", "));
        return fill(
                "(select {0} from {1}({2} {3}{4}){5} as {6})",
                body,
                onMariaDb("json_table(json_array(json_array"),
                onMysql("select"),
                values,
                values.contains(OPAQUE) ? " " + onMysql(ONE_ROW) : "",
                onMariaDb("), '$[*]' columns (" + columns + "))"),
                table);
    }

    /** The separator has to be a bare literal. */
    @Override
    public String joinTexts(String value, String separator) {
        return fill(
                Template.COLLATED,
                fill("group_concat({0} order by {0} separator {1})", value, Sql.quoteText(separator)));
    }

    /** The server's own functions give NULL if any value is, and pass a cast around them on to every value. */
    @Override
    public String extremeOf(String function, List<String> values, Type type) {
        String chosen = function + "(coalesce({0}, {1}), coalesce({1}, {0}))";
        return inPairs(values, type, type.isNumber() ? cast(chosen, type) : chosen);
    }
}
