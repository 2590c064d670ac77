package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.support.BaseDialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** SQLite's SQL. Values are stored in forms that any client reads as they are meant. */
final class SqliteDialect extends BaseDialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.BACKTICK_NAMES, Rule.BRACKET_NAMES);

    static final Templates TEMPLATES = Templates.USUAL
            .with(Template.IS_INFINITE, "abs({number}) = 9e999")
            .with(Template.ROUND_AS_WRITTEN, "loadstar_round({number}, {places})")
            .with(Template.SHARE, inJavaOnOverflow("/", "loadstar_share"))
            .with(Template.SHARE_REMAINDER, inJavaOnOverflow("%", "loadstar_share_remainder"))
            .with(Template.STDDEV, "loadstar_stddev({number})")
            .with(Template.ORDERED_JOIN, "cross join")
            .with(Template.PROBE, "{keys} k cross join {table} t on {condition}")
            .with(Template.MD5, "loadstar_digest({text}, 'MD5')")
            .with(Template.SHA256, "loadstar_digest({text}, 'SHA-256')")
            .with(Template.POWER, "pow({base}, {exponent})")
            .with(Template.RIGHT, "substr({text}, - {length}, {length})")
            .with(
                    Template.PAD_RIGHT,
                    "substr({text} || replace(hex(zeroblob({length})), '00', {padding}), 1, {length})")
            .with(Template.FIELD, "loadstar_field({text}, {delimiter}, {n})")
            .with(
                    Template.PAD,
                    "substr(substr(replace(hex(zeroblob({length})), '00', {padding}), 1, max({length} - length({text}), 0)) || {text}, 1, {length})")
            .with(
                    Template.TIME_AT,
                    "(time({micros} / 1000000, 'unixepoch') || replace(printf('.%06d', {micros} % 1000000), '.000000', ''))")
            .with(Template.FIRST_OF_MONTH, "printf('%04d-%02d-01', {year}, {month})")
            // A computed column has no affinity, so SQLite would not index it for a join with a numeric one.
            .with(Template.WORK_COLUMN, "cast({value} as {type})");

    SqliteDialect() {
        super(LEXER, new SqliteExpressions());
    }

    private static String inJavaOnOverflow(String symbol, String function) {
        return "case when typeof({a} * {b}) = 'real' then " + function + "({a}, {b}, {c}) else ({a} * {b}) " + symbol
                + " {c} end";
    }

    @Override
    public Set<Construct> constructs() {
        return EnumSet.of(
                Construct.WIDE_SORTS,
                Construct.FAILING_WINDOW_KEYS,
                Construct.WINDOWS_ON_EXPRESSIONS,
                Construct.WINDOW_EXTREMES);
    }

    @Override
    public String columnType(Type type) {
        return super.columnType(type).toUpperCase(Locale.ROOT);
    }

    @Override
    public boolean findsRowsByIndex() {
        return true;
    }

    @Override
    public Altering altering() {
        return Altering.NAMES_AND_ADDITIONS;
    }

    @Override
    public Sql tableOptions(Table table) {
        return Sql.of(" strict");
    }

    /** A column has no type here, so each value is asked for its own. */
    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        return SqliteDeclarations.column(none, index, value);
    }

    @Override
    public Sql typedOrNull(ResultColumn column) {
        Sql value = column.value();
        Type type = column.declared();
        if (type.equals(Type.INTEGER)) {
            return Sql.of("case when typeof({value}) = 'integer' then {value} end")
                    .with("value", value);
        }
        if (!type.isNumber() || type.scale() > Casts.PORTABLE_DIGITS) {
            return Sql.of("null");
        }
        Sql real = Sql.of("({} + 0.0)", value);
        Sql unit = Sql.raw("1e" + type.scale());
        Sql limit = Sql.raw("1e" + Math.min(type.wholeDigits(), Casts.PORTABLE_DIGITS - type.scale()));
        Sql fits = type.equals(Type.DOUBLE)
                ? Sql.of("abs({}) < 9e999", real)
                : Sql.of("abs({real}) < {limit} and round({real} * {unit}) / {unit} = {real}")
                        .with("real", real)
                        .with("limit", limit)
                        .with("unit", unit);
        return Sql.of("case when typeof({value}) in ('integer', 'real') and {fits} then {real} end")
                .with("value", value)
                .with("fits", fits)
                .with("real", real);
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        Sql text = asText(value);
        if (!column.isExactNumber()) {
            return text;
        }
        return Sql.of(
                        "case when typeof({value}) <> 'real' then {text} when abs({value}) < 1e15 then {rounded} else printf('%!.17g', {value}) end")
                .with("value", value)
                .with("text", text)
                .with("rounded", fifteenDigits(value));
    }
}
