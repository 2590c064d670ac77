package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.value.Doubles;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.internal.expression.render.CastRenderer;
import dev.loadstar.internal.expression.render.TextRenderer;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** What rendered expressions need beyond SQLite's own functions. Each gives NULL if an argument is NULL. */
final class SqliteFunctions {
    /** The parts of ten digits each that a decimal has. */
    static final int PARTS = 4;

    private static final int PART_DIGITS = 10;

    private SqliteFunctions() {}

    /** Adds the functions to one of the driver's own connections. */
    static void register(Connection connection) throws SQLException {
        Map<Object, Type> types = new HashMap<>();
        // Not deterministic, or SQLite might compute it ahead of the rows.
        Function.create(
                connection,
                "loadstar_fail",
                new Scalar(values -> {
                    throw new Refusal((String) values.get(0));
                }),
                1,
                0);
        add(
                connection,
                "loadstar_instant",
                2,
                values -> StrictText.instant((String) values.get(0), ZoneId.of((String) values.get(1)))
                        .map(Values::format)
                        .orElse(null));
        add(connection, "loadstar_lower", 1, values -> map((String) values.get(0), Character::toLowerCase));
        add(connection, "loadstar_upper", 1, values -> map((String) values.get(0), Character::toUpperCase));
        add(connection, "loadstar_initcap", 1, values -> capitalize((String) values.get(0)));
        add(connection, "loadstar_digest", 2, values -> digest((String) values.get(0), (String) values.get(1)));
        registerSearches(connection);
        add(
                connection,
                "loadstar_field",
                3,
                values -> field((String) values.get(0), (String) values.get(1), (Long) values.get(2)));
        add(
                connection,
                "loadstar_round",
                2,
                values -> Doubles.nearest(
                        exact(values.get(0)).setScale(((Long) values.get(1)).intValue(), RoundingMode.HALF_UP)));
        add(connection, "loadstar_compare", 2, values ->
                (long) exact(values.get(0)).compareTo(exact(values.get(1))));
        add(
                connection,
                "loadstar_decimal",
                4,
                values -> held(
                        calculate(exact(values.get(0)), (String) values.get(1), exact(values.get(2))),
                        type(types, values.get(3))));
        add(
                connection,
                "loadstar_cast",
                4,
                values -> cast(
                        values.get(0),
                        type(types, values.get(1)),
                        type(types, values.get(2)),
                        Cast.Mode.valueOf((String) values.get(3))));
        add(
                connection,
                "loadstar_total",
                4,
                values -> held(
                        BigDecimal.valueOf((Long) values.get(0), ((Long) values.get(1)).intValue())
                                .add(new BigDecimal((String) values.get(2))),
                        type(types, values.get(3))));
        add(connection, "loadstar_share", 3, values -> share(values)[0]);
        add(connection, "loadstar_share_remainder", 3, values -> share(values)[1]);
        add(
                connection,
                "loadstar_part",
                3,
                values -> part(exact(values.get(0)), (Long) values.get(1), (Long) values.get(2)));
        add(
                connection,
                "loadstar_of_parts",
                1 + PARTS,
                values -> ofParts((Long) values.get(0), values.subList(1, values.size())));
        SqliteAggregates.register(connection);
    }

    private static void registerSearches(Connection connection) throws SQLException {
        Map<List<Object>, Finder> finders = new HashMap<>();
        add(
                connection,
                "loadstar_regexp_like",
                2,
                values -> finders.computeIfAbsent(
                                        values.subList(1, 2),
                                        written -> new Finder(RegexSearch.test((String) written.get(0))))
                                .finds((String) values.get(0))
                        ? 1L
                        : 0L);
        add(
                connection,
                "loadstar_regexp_extract",
                3,
                values -> finders.computeIfAbsent(
                                values.subList(1, 3),
                                written ->
                                        new Finder(RegexSearch.extract((String) written.get(0), (Long) written.get(1))))
                        .first((String) values.get(0)));
        add(
                connection,
                "loadstar_regexp_replace",
                3,
                values -> finders.computeIfAbsent(
                                values.subList(1, 3),
                                written -> new Finder(
                                        RegexSearch.replace((String) written.get(0), (String) written.get(1))))
                        .replace((String) values.get(0)));
    }

    private static void add(Connection connection, String name, int arguments, Body body) throws SQLException {
        Function.create(connection, name, new Scalar(body), arguments, Function.FLAG_DETERMINISTIC);
    }

    private static Type type(Map<Object, Type> known, Object name) {
        return known.computeIfAbsent(
                name, unknown -> Type.parse((String) unknown).orElseThrow());
    }

    private static String map(String text, IntUnaryOperator mapping) {
        StringBuilder mapped = new StringBuilder(text.length());
        text.codePoints().map(mapping).forEach(mapped::appendCodePoint);
        return mapped.toString();
    }

    private static String capitalize(String text) {
        StringBuilder mapped = new StringBuilder(text.length());
        boolean inWord = false;
        for (int point : text.codePoints().toArray()) {
            mapped.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
            inWord = !TextRenderer.BETWEEN_WORDS.contains(point);
        }
        return mapped.toString();
    }

    private static String digest(String text, String algorithm) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException absent) {
            throw new Refusal("this Java has no " + algorithm);
        }
    }

    private static String field(String text, String delimiter, long n) {
        List<String> fields = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(delimiter);
                end >= 0 && !delimiter.isEmpty();
                end = text.indexOf(delimiter, start)) {
            fields.add(text.substring(start, end));
            start = end + delimiter.length();
        }
        fields.add(text.substring(start));
        long index = n > 0 ? n - 1 : fields.size() + n;
        return index >= 0 && index < fields.size() ? fields.get((int) index) : "";
    }

    private static long part(BigDecimal number, long scale, long part) {
        return number.movePointRight((int) (scale - part * PART_DIGITS))
                .toBigInteger()
                .remainder(BigInteger.TEN.pow(PART_DIGITS))
                .longValue();
    }

    private static String ofParts(long scale, List<Object> parts) {
        return IntStream.range(0, PARTS)
                .mapToObj(part -> BigDecimal.valueOf((Long) parts.get(part), (int) scale - part * PART_DIGITS))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .toString();
    }

    /** The quotient and the remainder of a * b / c. */
    private static long[] share(List<Object> values) {
        BigDecimal[] parts =
                exact(values.get(0)).multiply(exact(values.get(1))).divideAndRemainder(exact(values.get(2)));
        if (!fits(parts[0], Type.INTEGER)) {
            throw new Refusal("integer overflow");
        }
        return new long[] {parts[0].longValue(), parts[1].longValue()};
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : Doubles.written((Double) number);
    }

    private static BigDecimal calculate(BigDecimal left, String symbol, BigDecimal right) {
        return symbol.equals("*") ? left.multiply(right) : symbol.equals("+") ? left.add(right) : left.subtract(right);
    }

    /** An exact result as it is stored. */
    private static double held(BigDecimal number, Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            if (!fits(number, type)) {
                throw new Refusal(number.toPlainString() + " does not fit " + type);
            }
            if (!SqliteCodec.holds(number)) {
                throw new Refusal(SqliteCodec.tooLong(number));
            }
        }
        return Doubles.nearest(number);
    }

    private static boolean fits(BigDecimal number, Type type) {
        return number.compareTo(CastRenderer.least(type)) >= 0 && number.compareTo(CastRenderer.greatest(type)) <= 0;
    }

    private static @Nullable Object cast(Object value, Type from, Type to, Cast.Mode mode) {
        Object result;
        if (from.equals(Type.TEXT)) {
            result = StrictText.parse((String) value, to).orElse(null);
        } else if (to.equals(Type.TEXT)) {
            result = exact(value).setScale(from.scale(), RoundingMode.HALF_UP).toPlainString();
        } else {
            BigDecimal rounded = exact(value).setScale(to.scale(), RoundingMode.HALF_UP);
            result = !fits(rounded, to) ? null : to.equals(Type.INTEGER) ? (Object) rounded.longValueExact() : rounded;
        }
        if (result instanceof BigDecimal decimal) {
            return mode == Cast.Mode.KEY && !SqliteCodec.holds(decimal) ? null : held(decimal, to);
        }
        return result == null || result instanceof Number ? result : Values.format(result);
    }

    /** From longs, doubles and strings to one of those. */
    private interface Body {
        @Nullable
        Object apply(List<Object> values);
    }

    /** Fails the statement with its message. */
    private static final class Refusal extends RuntimeException {
        Refusal(String cause) {
            super("loadstar: " + cause);
        }
    }

    private static final class Scalar extends Function {
        private final Body body;

        Scalar(Body body) {
            this.body = body;
        }

        @Override
        protected void xFunc() throws SQLException {
            List<Object> values = new ArrayList<>();
            for (int i = 0, count = args(); i < count; i++) {
                int type = value_type(i);
                if (type == Codes.SQLITE_NULL) {
                    result();
                    return;
                }
                values.add(
                        type == Codes.SQLITE_INTEGER
                                ? (Object) value_long(i)
                                : type == Codes.SQLITE_FLOAT ? (Object) value_double(i) : value_text(i));
            }
            try {
                give(body.apply(values));
            } catch (Refusal refusal) {
                error(refusal.getMessage());
            }
        }

        private void give(@Nullable Object value) throws SQLException {
            if (value instanceof Long whole) {
                result(whole.longValue());
            } else if (value instanceof Double number) {
                result(number.doubleValue());
            } else if (value instanceof String text) {
                result(text);
            } else {
                result();
            }
        }
    }
}
