package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.support.BaseDialect;
import dev.loadstar.type.Type;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** DuckDB's SQL. */
final class DuckDbDialect extends BaseDialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.NESTED_COMMENTS, Rule.DOLLAR_QUOTES, Rule.ESCAPE_STRINGS);

    static final Templates TEMPLATES = Templates.USUAL
            // A lambda, since a subquery becomes a join and is computed for every row, whatever CASE it is in.
            .with(Template.BIND, "list_extract(list_transform(list_value({value}), lambda {name}: {body}), 1)")
            .with(Template.VARIABLE, "{name}")
            .with(Template.OPAQUE, "case when random() < 2 then {value} end")
            // DuckDB's own is a macro that repeats the value. Spelled out, the renderer can count that.
            .with(Template.NULLIF, "case when {value} = {unwanted} then null else {value} end")
            .with(Template.INTEGER_DIVISION, "({dividend} // {divisor})")
            .with(Template.SHARE, "cast((cast({a} as hugeint) * {b}) // {c} as {type})")
            .with(Template.SHARE_REMAINDER, "cast((cast({a} as hugeint) * {b}) % {c} as {type})")
            .with(Template.IS_INFINITE, "(not isfinite({number}))")
            .with(Template.MATCHES, "regexp_full_match({text}, '{pattern}')")
            .with(
                    Template.FIELD,
                    "case when {text} is not null then coalesce(list_extract(string_split({text}, {delimiter}), {n}), '') end")
            .with(Template.FINDS, "regexp_matches({text}, {pattern})")
            // A bare literal is refused as an order.
            .with(Template.STRING_AGG, "string_agg({text}, {separator} order by cast({text} as varchar))")
            .with(Template.MICROS, "epoch_us({moment})")
            .with(Template.TIME_AT, "(time '00:00:00' + to_microseconds({micros}))")
            .with(Template.JSON_STRING, "cast(to_json({text}) as varchar)");

    private final boolean smallNumbers;

    DuckDbDialect() {
        this(false);
    }

    private DuckDbDialect(boolean smallNumbers) {
        super(LEXER, new DuckDbExpressions(smallNumbers));
        this.smallNumbers = smallNumbers;
    }

    /** Decimals of 128 bits take twice the time of those of 64, whose overflow DuckDB reports. */
    @Override
    public Optional<Dialect> forSmallNumbers() {
        return smallNumbers ? Optional.empty() : Optional.of(new DuckDbDialect(true));
    }

    @Override
    public Set<Construct> constructs() {
        return EnumSet.complementOf(EnumSet.of(Construct.FAILING_WINDOW_KEYS));
    }

    @Override
    public String columnType(Type type) {
        return type.equals(Type.TEXT) ? "varchar" : super.columnType(type);
    }

    /** A transaction that has changed rows of a table, and then alters it, cannot commit. */
    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }
}
