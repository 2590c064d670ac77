package dev.loadstar.internal.expression;

import java.util.EnumSet;

/** What a {@link Expression.Call} does. Unless stated, its arguments are of one type. */
public enum Operator {
    /** Where the result is a decimal, each operand is an integer or a decimal of any size. Likewise the next two. */
    ADD,
    SUBTRACT,
    MULTIPLY,
    /** Of doubles. */
    DIVIDE,
    QUOTIENT,
    REMAINDER,
    NEGATE,
    ABS,
    /** A double and a literal number of places. Rounding a decimal is a cast. */
    ROUND,
    FLOOR,
    CEIL,
    /** Of any number, as an integer. */
    SIGN,
    /** Of doubles, and NULL where there is no real result. Likewise the next three. */
    POWER,
    SQRT,
    LN,
    EXP,
    /** Two values of one type, two exact numbers, or an integer and a double. Likewise the next five. */
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    DISTINCT,
    IS_NULL,
    /** A value, then literals that are not NULL. */
    IN,
    /** A text and a pattern; then an escape character, if the pattern is a literal that has one. */
    LIKE,
    AND,
    OR,
    NOT,
    /** Conditions and their results in turn, then the result where none holds. */
    CASE,
    COALESCE,
    NULLIF,
    LEAST,
    GREATEST,
    CONCATENATE,
    LOWER,
    UPPER,
    INITCAP,
    /** A text and the characters to strip. Likewise the next two. */
    TRIM,
    LTRIM,
    RTRIM,
    LENGTH,
    SUBSTR,
    REPLACE,
    STRPOS,
    SPLIT_PART,
    LPAD,
    RPAD,
    /** A text, and how many of its last characters. */
    RIGHT,
    MD5,
    SHA256,
    /** A text and a literal pattern. */
    REGEXP_LIKE,
    /** The same, and a literal number of a group. */
    REGEXP_EXTRACT,
    /** The same, and a literal replacement. */
    REGEXP_REPLACE,
    /** A text with an offset, and a literal zone: the local timestamp there, or NULL for any other text. */
    READ_INSTANT,
    /** A timestamp, and the end of the repeated hour that it is in. The value is the first; sorting uses both. */
    INSTANT,
    /** A timestamp, and what takes its place in a dimension's key if that is not NULL. */
    INSTANT_KEY,
    MAKE_DATE,
    /** The hour, the minute, and the microseconds within the minute. */
    MAKE_TIME,
    /** A literal cause, with which it fails the row that reaches it. */
    FAIL,
    /** Integers a, b and c, of which c is positive: a * b / c toward zero, however large the product. */
    SHARE,
    /** The remainder of that division, which has the sign of the product. */
    SHARE_REMAINDER;

    /** Whether it takes any number of arguments. */
    public boolean isVariadic() {
        return EnumSet.of(IN, AND, OR, CASE, COALESCE, LEAST, GREATEST, CONCATENATE)
                .contains(this);
    }
}
