package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Doubles;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.render.NumberRenderer;
import dev.loadstar.internal.expression.render.TextRenderer;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an expression means for one row, in plain Java. A failure is an ArithmeticException or a DateTimeException. */
final class Evaluator {
    private final Map<String, Object> row;
    private boolean metLongDecimal;

    Evaluator(Map<String, Object> row) {
        this.row = row;
    }

    /** Whether a decimal on the way had more digits than SQLite holds. */
    boolean metLongDecimal() {
        return metLongDecimal;
    }

    Object value(Expression expression) {
        Object value = compute(expression);
        if (value instanceof BigDecimal decimal) {
            BigDecimal scaled = decimal.setScale(expression.type().scale(), RoundingMode.UNNECESSARY);
            require(scaled.precision() <= expression.type().precision());
            metLongDecimal |= scaled.stripTrailingZeros().precision() > 15;
            return scaled;
        }
        if (value instanceof Double number) {
            require(Double.isFinite(number));
            return number + 0.0;
        }
        return value;
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new ArithmeticException();
        }
    }

    private Object compute(Expression expression) {
        if (expression instanceof Expression.Reference reference) {
            return row.get(reference.column());
        }
        if (expression instanceof Expression.Literal literal) {
            return literal.value();
        }
        if (expression instanceof Call call && isLazy(call.operator())) {
            return lazy(call.operator(), call.arguments());
        }
        List<Object> values = new ArrayList<>();
        Expressions.children(expression).forEach(child -> values.add(value(child)));
        if (expression instanceof Call call) {
            return tolerant(call, values);
        }
        if (values.contains(null)) {
            return null;
        }
        if (expression instanceof Cast cast) {
            Object converted = convert(values.get(0), cast.type());
            require(converted != null || cast.mode() != Cast.Mode.STRICT);
            return converted;
        }
        return dated((Dated) expression, values);
    }

    private static boolean isLazy(Operator operator) {
        return EnumSet.of(Operator.CASE, Operator.COALESCE, Operator.AND, Operator.OR)
                .contains(operator);
    }

    private Object lazy(Operator operator, List<Expression> arguments) {
        if (operator == Operator.CASE) {
            int arm = 0;
            while (arm < arguments.size() - 1 && !Objects.equals(value(arguments.get(arm)), true)) {
                arm += 2;
            }
            return value(arguments.get(Math.min(arm + 1, arguments.size() - 1)));
        }
        Boolean decisive = operator == Operator.OR;
        boolean sawNull = false;
        for (Expression argument : arguments) {
            Object value = value(argument);
            if (operator == Operator.COALESCE ? value != null : decisive.equals(value)) {
                return value;
            }
            sawNull |= value == null;
        }
        return sawNull ? null : !decisive;
    }

    /** The operators that look at NULL, and then the others. */
    private static Object tolerant(Call call, List<Object> values) {
        Object first = values.get(0);
        Stream<Object> present = values.stream().filter(Objects::nonNull);
        return switch (call.operator()) {
            case IS_NULL -> first == null;
            case DISTINCT -> !Objects.equals(first, values.get(1));
            case NULLIF -> Objects.equals(first, values.get(1)) ? null : first;
            case LEAST -> present.min(Evaluator::compare).orElse(null);
            case GREATEST -> present.max(Evaluator::compare).orElse(null);
            default -> values.contains(null) ? null : strict(call.operator(), values, call.type());
        };
    }

    private static Object strict(Operator operator, List<Object> values, Type type) {
        Object a = values.get(0);
        Object b = values.get(Math.min(1, values.size() - 1));
        Object c = values.get(values.size() - 1);
        return switch (operator) {
            case ADD -> a instanceof Double x ? (Object) (x + (Double) b) : in(type, exact(a).add(exact(b)));
            case SUBTRACT -> a instanceof Double x ? (Object) (x - (Double) b) : in(type, exact(a).subtract(exact(b)));
            case MULTIPLY ->
                a instanceof Double x ? kept(x * (Double) b, x, (Double) b) : in(type, exact(a).multiply(exact(b)));
            case DIVIDE -> (Double) b == 0 ? null : kept((Double) a / (Double) b, (Double) a, 1);
            case QUOTIENT -> (Long) b == 0 ? null : in(type, exact(a).divideToIntegralValue(exact(b)));
            case REMAINDER -> (Long) b == 0 ? null : (Long) a % (Long) b;
            case NEGATE -> in(type, exact(a).negate());
            case ABS -> in(type, exact(a).abs());
            case ROUND -> Doubles.nearest(round(a, ((Long) b).intValue()));
            case FLOOR -> in(type, exact(a).setScale(0, RoundingMode.FLOOR));
            case CEIL -> in(type, exact(a).setScale(0, RoundingMode.CEILING));
            case SIGN -> (long) exact(a).signum();
            case POWER -> power((Double) a, (Double) b);
            case SQRT -> (Double) a < 0 ? null : Math.sqrt((Double) a);
            case LN -> (Double) a <= 0 ? null : StrictMath.log((Double) a);
            case EXP -> kept(StrictMath.exp((Double) a), 1, 1);
            case EQUAL -> compare(a, b) == 0;
            case NOT_EQUAL -> compare(a, b) != 0;
            case LESS -> compare(a, b) < 0;
            case LESS_OR_EQUAL -> compare(a, b) <= 0;
            case GREATER -> compare(a, b) > 0;
            case GREATER_OR_EQUAL -> compare(a, b) >= 0;
            case IN -> values.subList(1, values.size()).contains(a);
            case NOT -> !(Boolean) a;
            case CONCATENATE -> values.stream().map(String.class::cast).collect(Collectors.joining());
            case READ_INSTANT ->
                StrictText.instant((String) a, ZoneId.of((String) b)).orElse(null);
            case INSTANT, INSTANT_KEY -> throw new AssertionError("no expression of a model has this");
            case MAKE_DATE -> inRange(LocalDate.of(small(a), small(b), small(c)).atStartOfDay(), type);
            case MAKE_TIME -> {
                require((Long) c >= 0 && (Long) c < 60_000_000);
                yield LocalTime.of(small(a), small(b)).plus((Long) c, ChronoUnit.MICROS);
            }
            default -> text(operator, (String) a, b, c, values.size());
        };
    }

    private static Object text(Operator operator, String text, Object b, Object c, int count) {
        return switch (operator) {
            case LOWER -> join(text.codePoints().map(Character::toLowerCase));
            case UPPER -> join(text.codePoints().map(Character::toUpperCase));
            case LENGTH -> text.codePoints().count();
            case TRIM -> trim(text, (String) b, "^#|#\\z");
            case LTRIM -> trim(text, (String) b, "^#");
            case RTRIM -> trim(text, (String) b, "#\\z");
            case INITCAP -> {
                int[] points = text.codePoints().toArray();
                yield join(IntStream.range(0, points.length)
                        .map(i -> i == 0 || TextRenderer.BETWEEN_WORDS.contains(points[i - 1])
                                ? Character.toUpperCase(points[i])
                                : Character.toLowerCase(points[i])));
            }
            case RIGHT ->
                join(text.codePoints().skip(Math.max(0, text.codePoints().count() - Math.max(0, (Long) b))));
            case MD5 -> digest("MD5", text);
            case SHA256 -> digest("SHA-256", text);
            case REGEXP_LIKE -> matcher((String) b, text).find();
            case REGEXP_EXTRACT -> {
                Matcher match = matcher((String) b, text);
                yield match.find() ? Objects.requireNonNullElse(match.group(small(c)), "") : null;
            }
            case REGEXP_REPLACE ->
                matcher((String) b, text).replaceAll(match -> Matcher.quoteReplacement(expand((String) c, match)));
            case RPAD -> {
                require((Long) b <= Expressions.LONGEST_PADDING);
                int length = (int) Math.max(0, (Long) b);
                yield join((text + ((String) c).repeat(length)).codePoints().limit(length));
            }
            case LIKE -> text.matches(regex((String) b, count == 2 ? "" : (String) c));
            case SUBSTR ->
                join(text.codePoints()
                        .skip(Math.max(1, (Long) b) - 1)
                        .limit(count == 2 ? Long.MAX_VALUE : Math.max(0, (Long) c)));
            case REPLACE -> b.equals("") ? text : text.replace((String) b, (String) c);
            case STRPOS -> text.contains((String) b) ? text.codePointCount(0, text.indexOf((String) b)) + 1L : 0L;
            case SPLIT_PART -> {
                String[] fields = b.equals("") ? new String[] {text} : text.split(Pattern.quote((String) b), -1);
                long index = (Long) c > 0 ? (Long) c - 1 : fields.length + (Long) c;
                yield index >= 0 && index < fields.length ? fields[(int) index] : "";
            }
            case LPAD -> {
                require((Long) b <= Expressions.LONGEST_PADDING);
                int length = (int) Math.max(0, (Long) b);
                long missing = Math.max(0, length - text.codePoints().count());
                yield join(IntStream.concat(
                                ((String) c).repeat(length).codePoints().limit(missing), text.codePoints())
                        .limit(length));
            }
            default -> throw new IllegalArgumentException(operator.name());
        };
    }

    /** Java's own reading of the pattern, but for its end, which may precede a newline, and its word edge, which knows all letters. */
    private static Matcher matcher(String pattern, String text) {
        Map<String, String> changed = Map.of("$", "\\z", "\\b", "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))");
        String inJava = Pattern.compile("\\\\.|\\[(?:\\\\.|[^]])*]|\\$")
                .matcher(pattern)
                .replaceAll(token -> Matcher.quoteReplacement(changed.getOrDefault(token.group(), token.group())));
        return Pattern.compile(inJava, Pattern.UNIX_LINES | Pattern.UNICODE_CASE)
                .matcher(text);
    }

    private static String expand(String replacement, MatchResult match) {
        return Pattern.compile("[\\\\$]([0-9])|\\\\(.)")
                .matcher(replacement)
                .replaceAll(sign -> Matcher.quoteReplacement(
                        sign.group(1) == null
                                ? sign.group(2)
                                : Objects.requireNonNullElse(match.group(Integer.parseInt(sign.group(1))), "")));
    }

    private static String digest(String algorithm, String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException absent) {
            throw new AssertionError(absent);
        }
    }

    private static Object power(double base, double exponent) {
        double result = exponent >= 1 && exponent <= NumberRenderer.MOST_FACTORS && exponent == Math.rint(exponent)
                ? DoubleStream.generate(() -> base)
                        .limit((long) exponent)
                        .reduce(1, (product, factor) -> product * factor)
                : StrictMath.pow(base, exponent);
        return Double.isNaN(result) || (base == 0 && exponent < 0) ? null : kept(result, base, 1);
    }

    /** Takes a pattern in which # is a run of the characters. */
    private static String trim(String text, String characters, String ends) {
        String any = characters.codePoints().mapToObj("\\x{%x}"::formatted).collect(Collectors.joining("", "[", "]+"));
        return characters.isEmpty() ? text : text.replaceAll(ends.replace("#", any), "");
    }

    private static String regex(String like, String escape) {
        StringBuilder regex = new StringBuilder("(?s)");
        Iterator<String> characters =
                like.codePoints().mapToObj(Character::toString).iterator();
        while (characters.hasNext()) {
            String next = characters.next();
            if (next.equals(escape)) {
                regex.append(Pattern.quote(characters.next()));
            } else {
                regex.append(next.equals("%") ? ".*" : next.equals("_") ? "." : Pattern.quote(next));
            }
        }
        return regex.toString();
    }

    private static String join(IntStream points) {
        return points.mapToObj(Character::toString).collect(Collectors.joining());
    }

    private static int small(Object integer) {
        return Math.toIntExact((Long) integer);
    }

    private static Object kept(double result, double left, double right) {
        require(result != 0 || left == 0 || right == 0);
        return result;
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
    }

    private static Object in(Type type, BigDecimal number) {
        return type.equals(Type.DOUBLE)
                ? Doubles.nearest(number)
                : type.equals(Type.INTEGER) ? (Object) number.longValueExact() : number;
    }

    /** As written; only a double of over 15 digits that all but reaches a half is settled by the documented nudge. */
    private static BigDecimal round(Object number, int places) {
        if (!(number instanceof Double real)) {
            return exact(number).setScale(places, RoundingMode.HALF_UP);
        }
        BigDecimal written = Doubles.written(real);
        double units = real * Double.parseDouble("1e" + places);
        if (written.stripTrailingZeros().precision() > 15 && places <= 22 && Math.abs(units) < 1e14) {
            return BigDecimal.valueOf((long) (units * (1 + 0x1p-51) + Math.copySign(0.5, real)), places);
        }
        return written.setScale(places, RoundingMode.HALF_UP);
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        if (left instanceof Number) {
            return exact(left).compareTo(exact(right));
        }
        return left instanceof String text
                ? Names.CODE_POINT_ORDER.compare(text, (String) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    private static Object convert(Object value, Type type) {
        if (value instanceof String text) {
            return StrictText.parse(text, type).orElse(null);
        }
        if (value instanceof Boolean truth && type.equals(Type.INTEGER)) {
            return truth ? 1L : 0L;
        }
        return switch (type.kind()) {
            case TEXT -> Values.format(value);
            case BOOLEAN -> (Long) value != 0;
            case DOUBLE -> Doubles.nearest(exact(value));
            case INTEGER, DECIMAL -> {
                boolean whole =
                        type.equals(Type.INTEGER) && exact(value).abs().compareTo(BigDecimal.valueOf(1L << 53)) >= 0;
                yield StrictText.parse(
                                round(whole ? exact(value) : value, type.scale())
                                        .toPlainString(),
                                type)
                        .orElse(null);
            }
            case DATE, TIME, TIMESTAMP -> inRange(timestamp(value), type);
        };
    }

    private static LocalDateTime timestamp(Object moment) {
        return moment instanceof LocalDate date
                ? date.atStartOfDay()
                : moment instanceof LocalTime time ? LocalDate.EPOCH.atTime(time) : (LocalDateTime) moment;
    }

    private static Object inRange(LocalDateTime moment, Type type) {
        require(moment.getYear() >= 1 && moment.getYear() <= 9999);
        return type.equals(Type.DATE) ? moment.toLocalDate() : type.equals(Type.TIME) ? moment.toLocalTime() : moment;
    }

    private static Object dated(Dated dated, List<Object> values) {
        DatePart part = dated.part();
        Object first = values.get(0);
        LocalDateTime moment = timestamp(values.get(values.size() - 1));
        return switch (dated.action()) {
            case EXTRACT -> field(part, moment);
            case TRUNCATE -> inRange(truncate(part, moment), dated.type());
            case DIFFERENCE ->
                part.months() > 0
                        ? months(timestamp(first), moment) / part.months()
                        : unit(part).between(timestamp(first), moment);
            case ADD -> {
                long count = dated.type().equals(Type.TIME) ? (Long) first % 86_400 : (Long) first;
                yield inRange(
                        part.months() > 0
                                ? moment.plusMonths(Math.multiplyExact(count, part.months()))
                                : moment.plus(count, unit(part)),
                        dated.type());
            }
        };
    }

    private static long months(LocalDateTime from, LocalDateTime to) {
        if (to.isBefore(from)) {
            return -months(to, from);
        }
        long months = (to.getYear() - from.getYear()) * 12L + to.getMonthValue() - from.getMonthValue();
        return to.withMonth(1).withYear(1).isBefore(from.withMonth(1).withYear(1)) ? months - 1 : months;
    }

    private static ChronoUnit unit(DatePart part) {
        return ChronoUnit.valueOf(part.name().replaceAll("(?<=MILLI|MICRO)SECOND", "") + "S");
    }

    private static LocalDateTime truncate(DatePart part, LocalDateTime moment) {
        LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
        if (part.months() > 0) {
            return day.withDayOfMonth(1).minusMonths((moment.getMonthValue() - 1) % part.months());
        }
        return part == DatePart.WEEK ? day.with(DayOfWeek.MONDAY) : moment.truncatedTo(unit(part));
    }

    private static long field(DatePart part, LocalDateTime moment) {
        return switch (part) {
            case YEAR -> moment.getYear();
            case QUARTER -> moment.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> moment.getMonthValue();
            case WEEK -> moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> moment.getDayOfMonth();
            case HOUR -> moment.getHour();
            case MINUTE -> moment.getMinute();
            case SECOND -> moment.getSecond();
            case ISOYEAR -> moment.get(IsoFields.WEEK_BASED_YEAR);
            case ISODOW -> moment.get(ChronoField.DAY_OF_WEEK);
            case DOW -> moment.get(ChronoField.DAY_OF_WEEK) % 7;
            case DOY -> moment.getDayOfYear();
            case EPOCH -> moment.toEpochSecond(ZoneOffset.UTC);
            case MILLISECOND, MICROSECOND -> throw new IllegalArgumentException(part.name());
        };
    }
}
