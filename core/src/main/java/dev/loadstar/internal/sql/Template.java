package dev.loadstar.internal.sql;

import java.util.List;

/**
 * The pieces of SQL that engines spell differently, each with the names of its holes and its usual spelling. A dialect
 * replaces entries through {@link Templates#with}. A spelling may repeat a hole or leave one out.
 */
public enum Template {

    // Operators that need nothing but a template. Each has its operator's name, and {type} is its result's.

    IS_NULL("value", "({value} is null)"),
    NOT("condition", "(not {condition})"),
    DISTINCT("left right", "({left} is distinct from {right})"),
    NULLIF("value unwanted", "nullif({value}, {unwanted})"),
    LENGTH("text type", "cast(length({text}) as {type})"),
    STRPOS("text part type", "cast(instr({text}, {part}) as {type})"),

    SIGN("number type", "cast(sign({number}) as {type})"),
    MD5("text", "md5({text})"),
    SHA256("text", "sha256({text})"),

    SHARE("a b c type", "cast(div(cast({a} as numeric) * {b}, {c}) as {type})"),
    SHARE_REMAINDER("a b c type", "cast((cast({a} as decimal(38,0)) * {b}) % {c} as {type})"),

    // Aggregates.
    STDDEV("number over", "stddev_samp({number}){over}"),
    STRING_AGG("text separator", "string_agg({text}, {separator} order by {text})"),

    // Parts of other operators.

    /** A body in which a value has a name. Neither is computed for a row that does not reach the whole. */
    BIND("name value body", "(select {body} from (select {value} as v) as {name})"),
    /** How that body refers to the value. */
    VARIABLE("name", "{name}.v"),
    /** Hides a constant from the planner, which would compute it even in a branch that no row reaches. */
    OPAQUE("value", "{value}"),
    /** Raises an error that quotes a text when a row reaches it, and never earlier. */
    FAIL("message", "error({message})"),
    /** A computed text, made to compare and sort by code point. */
    COLLATED("text", "{text}"),
    TRIM("text characters", "trim({text}, {characters})"),
    /** The characters of a text at its end, by a number that is not negative. */
    RIGHT("text length", "right({text}, {length})"),
    /** Pads or cuts to a length that is not negative, with a padding that is not empty. */
    PAD("text length padding", "lpad({text}, {length}, {padding})"),
    PAD_RIGHT("text length padding", "rpad({text}, {length}, {padding})"),
    /** Whether a regular expression, which is given as a text, matches anywhere. */
    FINDS("text pattern", "regexp_like({text}, {pattern})"),
    /** A result that is real, of a base and an exponent that are doubles. */
    POWER("base exponent", "power({base}, {exponent})"),
    /** The nth field, from the end if n is negative. Here n is not 0 and the delimiter is not empty. */
    FIELD("text delimiter n", "split_part({text}, {delimiter}, {n})"),
    /** Whether the whole text matches a regular expression, which comes without quotes and holds none. */
    MATCHES("text pattern", "({text} ~ '^(?:{pattern})$')"),
    /** An integer as the 32-bit kind that functions take. */
    SMALL_INTEGER("integer", "cast({integer} as integer)"),
    /** Rounds toward zero. The divisor is not zero. */
    INTEGER_DIVISION("dividend divisor", "({dividend} / {divisor})"),
    /** A double without its fraction. */
    TOWARD_ZERO("number", "trunc({number})"),
    IS_INFINITE("number", "abs({number}) = 'infinity'"),
    /** A double as text in scientific notation. Its places come as a number, and as that many nines. */
    SCIENTIFIC("number places nines", "printf('%.{places}e', {number})"),
    /** A double rounded by its shortest digits, not by its binary value. It has fewer than 18 digits up to there. */
    ROUND_AS_WRITTEN("number places", "cast(cast({number} as decimal(38,{places})) as double)"),
    /** The microseconds since 1970, or for a time since midnight. */
    MICROS("moment", "cast(extract(epoch from {moment}) * 1000000 as bigint)"),
    /** The time at some microseconds after midnight, fewer than a day's. */
    TIME_AT("micros", "(time '00:00:00' + {micros} * interval '1 microsecond')"),
    FIRST_OF_MONTH("year month", "make_date(cast({year} as integer), cast({month} as integer), 1)"),

    // Parts of queries.
    /** A query whose rows are complete before the one around it tests or joins them. */
    FENCED("select", "{select}\nlimit 4000000000000000000"),
    /** An inner join, for an engine that does not {@linkplain Construct#JOIN_PLANNING plan} them: the left side is read first. */
    ORDERED_JOIN("", "join"),

    // Parts of load statements. Dialect has a method for each, which says what it means.

    JSON_STRING("text", "json_quote({text})"),
    SAME_OR_BOTH_NULL("left right", "{left} is not distinct from {right}"),
    DIFFERS("left right", "{left} is distinct from {right}"),
    TEXT_IN_LIST("text", "{text}"),
    AS_INTEGER("number", "cast({number} as bigint)"),
    AS_TEXT("value", "cast({value} as text)"),
    FIFTEEN_DIGITS("number", "printf('%.15g', {number})"),
    WORK_COLUMN("value type", "{value}"),
    COMPUTED_ONCE("name select", "{name} as materialized ({select})"),
    DETACHED("select", "{select}"),
    UNSPLIT_FILTER("condition", "{condition}"),
    GROUP_BY("keys", "group by {keys}"),
    ASCENDING("value", "{value} nulls last"),
    DESCENDING("value", "{value} desc nulls last"),
    DELETE("table condition", "delete from {table} where {condition}"),
    /** The assignments come with bare columns, and qualified by the alias d. */
    UPDATE(
            "table source condition assignments qualified",
            "update {table} as d set {assignments}\nfrom {source}\nwhere {condition}"),
    /** Joins a few keys k to the rows t that a table's index finds for them, without leaving the way to the planner. */
    PROBE("keys table condition", "{keys} k join {table} t on {condition}"),
    /** What an index holds of a text, if it cannot hold every text whole. */
    INDEXED_TEXT("text", "{text}"),
    CREATE_WORK_TABLE("table", "create temporary table {table}"),
    CREATE_WORK_VIEW("view", "create temporary view {view}"),
    CREATE_TRANSIENT("", "create table"),
    /** Empty for an engine that needs no statistics. */
    ANALYZE("table", "");

    private final String holes;
    private final String usual;

    Template(String holes, String usual) {
        this.holes = holes;
        this.usual = usual;
    }

    /** In the order of the arguments that fill them. */
    List<String> holes() {
        return holes.isEmpty() ? List.of() : List.of(holes.split(" "));
    }

    String usual() {
        return usual;
    }
}
