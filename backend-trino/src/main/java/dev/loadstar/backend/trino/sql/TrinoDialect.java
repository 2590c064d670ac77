package dev.loadstar.backend.trino.sql;

import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.support.BaseDialect;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Set;

/** Trino's SQL, in the types that Iceberg stores. */
public final class TrinoDialect extends BaseDialect {
    public static final SqlLexer LEXER = new SqlLexer();

    static final Templates TEMPLATES = Templates.USUAL
            // A lambda, since a subquery becomes a join and is computed for every row, whatever CASE it is in.
            // The parser would look ahead through array[...], as it does through Brackets.
            .with(Template.BIND, "transform(repeat({value}, 1), {name} -> {body})[1]")
            .with(Template.VARIABLE, "{name}")
            // The planner leaves a constant that fails as it is, so only a row can raise this.
            .with(Template.FAIL, "fail({message})")
            .with(Template.IS_INFINITE, "(not is_finite({number}))")
            // A division of decimals rounds, so the remainder is taken off first.
            .with(
                    Template.SHARE,
                    "cast((cast({a} as decimal(38,0)) * {b} - (cast({a} as decimal(38,0)) * {b}) % {c}) / {c} as {type})")
            .with(
                    Template.STRING_AGG,
                    "case when count({text}) > 0 then array_join(array_sort(array_agg({text})), {separator}) end")
            .with(Template.TOWARD_ZERO, "truncate({number})")
            .with(Template.MATCHES, "regexp_like({text}, '\\A(?:{pattern})\\z')")
            // The parser would look ahead through trim(...), which has a grammar of its own.
            .with(Template.TRIM, "ltrim(rtrim({text}, {characters}), {characters})")
            .with(Template.RIGHT, "substr({text}, greatest(length({text}) - {length}, 0) + 1)")
            .with(Template.MD5, "lower(to_hex(md5(to_utf8({text}))))")
            .with(Template.SHA256, "lower(to_hex(sha256(to_utf8({text}))))")
            .with(Template.STRPOS, "cast(strpos({text}, {part}) as {type})")
            .with(
                    Template.FIELD,
                    "case when {text} is not null then coalesce(element_at(split({text}, {delimiter}), {n}), '') end")
            .with(
                    Template.TIME_AT,
                    "date_add('second', {micros} / 1000000, cast('00:00:00.' || lpad(cast({micros} % 1000000 as varchar), 6, '0') as time(6)))")
            // A constant far out of range would stop the planner, even in a branch that no row reaches.
            .with(
                    Template.FIRST_OF_MONTH,
                    "date_add('month', greatest(least(({year} * 12 + {month} - 13), 240000), -240000), date '0001-01-01')")
            // Only what must be escaped goes through Trino's JSON, which would also escape every emoji.
            .with(Template.JSON_STRING, """
                    ('"' || regexp_replace({text}, '(["\\\\\\x00-\\x1f])', _found -> \
                    lower(regexp_extract(json_format(cast(_found[1] as json)), '"(.*)"', 1))) || '"')""")
            // IS NOT DISTINCT FROM cannot be hashed, so the values' texts are compared too.
            // The trim takes off a zero's sign, and the zeros that a wider scale adds.
            .with(Template.SAME_OR_BOTH_NULL, """
                    (coalesce(trim(cast({left} as varchar), '-0.'), '') = coalesce(trim(cast({right} as varchar), '-0.'), '') \
                    and {left} is not distinct from {right})""")
            .with(Template.AS_TEXT, "cast({value} as varchar)")
            .with(Template.FIFTEEN_DIGITS, "case when {number} is not null then format('%.14e', {number}) end")
            // A filter that is a CASE is rewritten to ANDs, each of which is then tested as early as it can be.
            .with(Template.UNSPLIT_FILTER, "coalesce({condition}, false)")
            .with(Template.COMPUTED_ONCE, "{name} as ({select})")
            .with(
                    Template.UPDATE,
                    "merge into {table} d using {source}\non {condition}\nwhen matched then update set {assignments}")
            .with(Template.CREATE_WORK_TABLE, "create table {table}")
            .with(Template.CREATE_WORK_VIEW, "create view {view}");

    public TrinoDialect() {
        super(LEXER, new TrinoExpressions());
    }

    @Override
    public Set<Construct> constructs() {
        return EnumSet.complementOf(EnumSet.of(Construct.SEMI_JOIN, Construct.FILTERED_SEMI_JOIN));
    }

    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }

    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        String name = none.getMetaData().getColumnTypeName(index);
        int code = none.getMetaData().getColumnType(index);
        return switch (code) {
            // Each value has a zone of its own, whose local time a cast would keep.
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                DeclaredColumn.instant(Sql.of("cast({} at time zone 'UTC' as timestamp(9))", value));
            // The padding means nothing in Trino, and would break a lookup here.
            case Types.CHAR ->
                DeclaredColumn.loose(Sql.of("rtrim(cast({} as varchar), ' ')", value), Types.VARCHAR, Type.TEXT);
            case Types.ARRAY, Types.JAVA_OBJECT -> {
                if (name.equals("json")) {
                    yield DeclaredColumn.loose(Sql.of("json_format({})", value), Types.VARCHAR, Type.TEXT);
                }
                yield name.matches("uuid|ipaddress|interval .*")
                        ? DeclaredColumn.loose(value, code, Type.TEXT)
                        : DeclaredColumn.opaque(value, code);
            }
            default -> super.declared(none, index, value);
        };
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        Sql text = asText(value);
        return switch (column.jdbcType()) {
            // The cast writes every number with an exponent.
            // JSON does not, but has NaN and infinity in quotes.
            case Types.DOUBLE, Types.REAL ->
                losslessText(column, Sql.of("replace(json_format(cast({} as json)), '\"', '')", value));
            // The cast writes as many places as the type has.
            case Types.TIME, Types.TIMESTAMP -> Sql.of("regexp_replace({}, '[.]0+$|([.][0-9]*[1-9])0+$', '$1')", text);
            default -> text;
        };
    }
}
