package dev.loadstar.internal.expression;

import static dev.loadstar.internal.expression.Meanings.COLUMNS;
import static dev.loadstar.internal.expression.Meanings.ROW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What expressions mean, which is the same on every engine. Each backend's module has a subclass. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ExpressionContract {
    private ExpressionEngine engine;

    protected abstract ExpressionEngine open(Path folder) throws SQLException;

    /** The size at which a large expression is tried. */
    protected int scaled(int size) {
        return size;
    }

    /** How many random expressions are tried, unless {@code -Dexpressions.count} says. */
    protected int randomCount() {
        return 800;
    }

    @BeforeAll
    void connect(@TempDir Path folder) throws SQLException {
        engine = open(folder);
    }

    @AfterAll
    void close() throws SQLException {
        if (engine != null) {
            engine.close();
        }
    }

    @Test
    void randomExpressionsMatchTheReference() throws SQLException {
        assertThat(RandomExpressions.ofAllKinds(Integer.getInteger("expressions.count", randomCount()))
                        .differences(engine))
                .isEmpty();
    }

    @Test
    void randomPatternsMatchAsInJava() throws SQLException {
        assertThat(RandomExpressions.ofPatterns(Integer.getInteger("patterns.count", randomCount() / 2))
                        .differences(engine))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        regexp_like(x, '^(?:a|b)+,c$'); true
        regexp_extract(x, '^(?:a|b)*,(.)', 1); 'c'
        regexp_extract(x, '(.*),(.*)', 2); 'c'
        length(regexp_replace(x, 'b', '')); 5002
        """)
    void aPatternRunsOverALongText(String text, String expected) throws SQLException {
        assertThat(outcome(Meanings.type(text, load("text", "ab".repeat(5000) + ",c"))))
                .isEqualTo(expected);
    }

    /** The first alternative takes millions of steps to fail, and only the second matches. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        regexp_like(x, '^(?:a|aa?)+$|!'); true
        regexp_extract(x, '^(?:a|aa?)+$|!'); '!'
        regexp_extract(x, '^(?:a|aa?)+$|(!)', 1); '!'
        right(regexp_replace(x, '^(?:a|aa?)+$|!', '?'), 2); 'a?'
        """)
    void heavyBacktrackingIsRightOrFails(String text, String expected) throws SQLException {
        assertThat(outcome(Meanings.type(text, load("text", "a".repeat(18) + "!"))))
                .isIn(expected, "fails");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ln(x)", "exp(x)", "power(x, 0.37)", "power(x, -3)", "power(1.07, x)", "power(x, x)"})
    void powersAndLogarithmsDifferAtMostInTheLastDigit(String text) throws SQLException {
        List<Column> columns = load("double", "-120 -2.5 -1 0 1e-9 0.1 1 1.005 2 10 99.995 140 null");
        Expression expression = Meanings.type(text, columns);
        List<Object> inputs = engine.select(Meanings.type("x", columns), "order by id");
        List<Object> actual = engine.select(expression, "order by id");
        for (int i = 0; i < inputs.size(); i++) {
            if (new Evaluator(Collections.singletonMap("x", inputs.get(i))).value(expression)
                    instanceof Double expected) {
                assertThat((Double) actual.get(i))
                        .as("of %s", inputs.get(i))
                        .isCloseTo(expected, within(2 * Math.ulp(expected)));
            } else {
                assertThat(actual.get(i)).as("of %s", inputs.get(i)).isNull();
            }
        }
    }

    @Test
    void eachLineOfTheTableHolds() throws IOException, SQLException {
        engine.load(COLUMNS, List.of(ROW));
        Map<Expression, String> known = together(Meanings.lines().stream()
                .filter(line -> !line.endsWith(" => fails"))
                .map(Meanings::expressionOf)
                .toList());
        Meanings.assertEveryLineHolds(expression -> known.computeIfAbsent(expression, this::outcome));
    }

    /** The outcomes that could be had several at a time. */
    private Map<Expression, String> together(List<Expression> expressions) {
        Map<Expression, String> outcomes = new HashMap<>();
        int size = engine.batchSize();
        for (int first = 0; size > 1 && first < expressions.size(); first += size) {
            List<Expression> batch = expressions.subList(first, Math.min(expressions.size(), first + size));
            List<List<Object>> values = engine.selectTogether(batch, Collections.nCopies(batch.size(), Set.of(0)))
                    .orElse(List.of());
            for (int i = 0; i < values.size(); i++) {
                outcomes.put(batch.get(i), Values.show(values.get(i).get(0)));
            }
        }
        return outcomes;
    }

    @Test
    void longListsAndChainsRun() throws SQLException {
        engine.load(COLUMNS, List.of(ROW));
        assertThat(outcome("seven in (" + joined(scaled(5000), ", ", i -> "" + i) + ")"))
                .isEqualTo("true");
        assertThat(outcome(joined(scaled(2000), " and ", i -> "seven > -" + i))).isEqualTo("true");
        assertThat(outcome(joined(scaled(300), " or ", i -> "seven + 1 = -" + i)))
                .isEqualTo("false");
        assertThat(outcome("length(" + joined(scaled(2000), " || ", i -> "word") + ")"))
                .isEqualTo("" + 5 * scaled(2000));
        assertThat(outcome("0" + joined(scaled(500), "", i -> " + seven - 1"))).isEqualTo("" + 6 * scaled(500));
        assertThat(outcome("coalesce(" + joined(scaled(1200), ", ", i -> "none") + ", seven)"))
                .isEqualTo("7");
        assertThat(outcome("greatest(" + joined(scaled(300), ", ", i -> "seven + " + i) + ")"))
                .isEqualTo("" + (6 + scaled(300)));
        assertThat(outcome("case seven " + joined(scaled(2000), " ", i -> "when " + i + " then -" + i) + " end"))
                .isEqualTo("-7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            abs(# + 1); seven; 31; 38
            round(# * 1e0, 2); real; 31; 1.01
            cast(cast(# as text) as decimal(10,2)); price; 31; 2.45
            cast(cast(# as double) as decimal(20,2)); price; 31; 2.45
            date_add('day', 1, #); day; 60; 2024-03-31
            lower(upper(#)); word; 31; 'école'
            nullif(least(#, 9), 0); seven; 31; 7
            regexp_extract(right(#, 9), '(.+)', 1); word; 20; 'École'
            power(sqrt(#), 2); seven + 2; 20; 9
            case when seven > 0 then # else highest + 1 end; seven; 60; 7
            (seven + 1 > 0 and #); true; 60; true
            """)
    void deepNestingRunsAndGrowsInProportion(String wrapper, String core, int times, String expected)
            throws SQLException {
        int levels = scaled(times);
        engine.load(COLUMNS, List.of(ROW));
        String text = core;
        for (int i = 0; i < levels; i++) {
            text = wrapper.replace("#", text);
        }
        assertThat(engine.render(Meanings.type(text, COLUMNS)).length()).isLessThan(levels * 15_000);
        Expression expression = Meanings.type(text, COLUMNS);

        assertThat(outcome(expression)).isEqualTo(levels == times ? expected : Meanings.reference(expression));
    }

    @Test
    protected void everyLetterChangesCaseAsInJava() throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        int block = 32 * engine.batchSize();
        for (int start = 0; start < 0x20000; start += block) {
            int[] points = IntStream.range(start, start + block)
                    .filter(point -> point > 0 && Character.getType(point) != Character.SURROGATE)
                    .toArray();
            rows.add(List.of(new String(points, 0, points.length)));
        }
        List<Column> columns = List.of(new Column("s", Type.TEXT));
        engine.load(columns, rows);
        for (String function : List.of("lower", "upper", "initcap")) {
            Expression expression = Meanings.type(function + "(s)", columns);
            List<Object> expected = rows.stream()
                    .map(row -> new Evaluator(Map.of("s", row.get(0))).value(expression))
                    .toList();
            List<Object> actual = engine.select(expression, "order by id");
            assertThat(IntStream.range(0, rows.size())
                            .filter(id -> !expected.get(id).equals(actual.get(id)))
                            .mapToObj(id -> Integer.toHexString(id * block)))
                    .as("blocks where %s differs", function)
                    .isEmpty();
        }
    }

    @Test
    void doublesKeepEveryBitAsLiteralsAndFromText() throws SQLException {
        Random random = new Random(1);
        List<Double> numbers = Stream.generate(() ->
                        random.nextBoolean() ? Double.longBitsToDouble(random.nextLong()) : random.nextInt() / 1e6)
                .filter(Double::isFinite)
                .limit(400)
                .toList();

        String values = numbers.stream()
                .map(number -> engine.row(engine.render(new Literal(number, Type.DOUBLE))))
                .collect(Collectors.joining(", "));
        assertThat(engine.query("values " + values, Type.DOUBLE)).isEqualTo(numbers);

        List<Column> columns = List.of(new Column("s", Type.TEXT));
        engine.load(
                columns,
                numbers.stream()
                        .map(number -> List.<Object>of(number.toString()))
                        .toList());
        assertThat(engine.select(Meanings.type("cast(s as double)", columns), "order by id"))
                .isEqualTo(numbers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            sum(x); decimal(10,2); 0.1 0.2 null 0.05; 0.35
            sum(x); decimal(38,18); 1.5 0.000001 -0.25; 1.250001000000000000
            sum(x); decimal(20,2); 9999999999999.99 0.01 5; 10000000000005.00
            sum(x); decimal(20,2); null; NULL
            sum(x); decimal(38,0); 9e37 9e37; fails
            sum(x); integer; 9007199254740992 1; 9007199254740993
            sum(x); integer; 9223372036854775807 1; fails
            sum(x); double; 1e308 1e308; fails
            sum(x); double; null; NULL
            avg(x); integer; 1 -2 null 2; 0.3333333333333333
            avg(x); integer; 9223372036854775807 9223372036854775807; 9223372036854776000
            avg(x); integer; null; NULL
            avg(x); decimal(10,2); 0.1 0.2; 0.15
            avg(x); decimal(38,18); 100000000000000 0.25; 50000000000000.125
            avg(x); double; 1e200 3e200; 2E+200
            count(x); text; a null a; 2
            count(*); text; a null a; 3
            count(distinct x); text; a A null a; 2
            max(x) ; boolean; true false null; true
            min(x); boolean; true false null; false
            max(length(x)); text; é ab; 2
            min(x); timestamp; 2024-01-01T00:00:00.5 2024-01-01; 2024-01-01 00:00:00
            """)
    void aggregatesAgree(String text, String typeName, String values, String expected) throws SQLException {
        List<Column> columns = load(typeName, values);
        assertThat(outcome(Meanings.type(text, columns))).isEqualTo(expected);
    }

    @Test
    void computedTextSortsAndGroupsByCodePoint() throws SQLException {
        Expression text = Meanings.type("concat(try_cast(x as integer), lower(x) || x)", load("text", "é _z B a a"));
        String sql = engine.render(text);
        assertThat(engine.select(text, "group by " + sql + " order by 1")).containsExactly("_z_z", "aa", "bB", "éé");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            double; 2 2.5 1e300; integer; 2 NULL NULL
            decimal(10,2); 2 2.5; integer; 2 NULL
            integer; 5 100 9223372036854775807; decimal(4,2); 5.00 NULL NULL
            integer; 5 9007199254740993; double; 5 NULL
            double; 0.1 0.125 0.30000000000000004; decimal(10,2); 0.10 NULL NULL
            timestamp; 2024-01-31 2024-01-31T10:30; date; 2024-01-31 NULL
            """)
    void aProbeIsNullWhereNoKeyEqualsIt(String typeName, String values, String key, String expected)
            throws SQLException {
        Expression probe = Expressions.asKey(
                        Meanings.type("x", load(typeName, values)),
                        Type.parse(key).orElseThrow())
                .orElseThrow();
        assertThat(engine.select(probe, "order by id").stream().map(Values::show))
                .containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            price * 1234567890123457; 3024691330802469.65
            try_cast(highest as decimal(38,0)); 9223372036854775807
            price + 0.1234567890123456; 2.5734567890123456
            cast(real / 7 as decimal(38,20)); 0.14357142857142854000
            """)
    void aLongDecimalIsExactOrFails(String text, String exact) throws SQLException {
        engine.load(COLUMNS, List.of(ROW));
        assertThat(outcome(text)).isEqualTo(engine.holdsLongDecimals() ? exact : "fails");
    }

    private List<Column> load(String typeName, String values) throws SQLException {
        Type type = Type.parse(typeName).orElseThrow();
        List<Column> columns = List.of(new Column("x", type));
        engine.load(
                columns,
                Stream.of(values.split(" ", -1))
                        .map(value -> Collections.singletonList(
                                value.equals("null")
                                        ? null
                                        : StrictText.parse(value, type).orElseThrow()))
                        .toList());
        return columns;
    }

    private static String joined(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private String outcome(String text) {
        return outcome(Meanings.type(text, COLUMNS));
    }

    private String outcome(Expression expression) {
        try {
            return Values.show(engine.select(expression, "").get(0));
        } catch (SQLException failure) {
            return engine.blamesAValue(failure)
                    ? "fails"
                    : failure.getMessage().lines().findFirst().orElse("");
        }
    }
}
