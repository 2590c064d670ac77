package dev.loadstar.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Expected values, the same on every engine. */
@ParameterizedClass
@MethodSource("backends")
class MeaningTest {
    private static final Type MONEY = Type.decimal(10, 2);
    private static final List<Column> COLUMNS = List.of(
            new Column("seven", Type.INTEGER),
            new Column("zero", Type.INTEGER),
            new Column("none", Type.INTEGER),
            new Column("lowest", Type.INTEGER),
            new Column("highest", Type.INTEGER),
            new Column("real", Type.DOUBLE),
            new Column("price", MONEY),
            new Column("word", Type.TEXT),
            new Column("blank", Type.TEXT),
            new Column("day", Type.DATE),
            new Column("moment", Type.TIMESTAMP));
    private static final List<Object> ROW = Arrays.asList(
            7L,
            0L,
            null,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            1.005,
            new BigDecimal("2.45"),
            "École",
            "",
            LocalDate.of(2024, 1, 31),
            LocalDateTime.parse("2024-03-10T02:30:00.12"));

    private static Engine engine;

    @Parameter
    String backend;

    static Stream<String> backends() {
        return Engine.backends();
    }

    @BeforeParameterizedClassInvocation
    static void open(String backend, @TempDir Path folder) throws SQLException {
        engine = Engine.open(backend, folder);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void close() throws SQLException {
        if (engine != null) {
            engine.close();
            engine = null;
        }
    }

    @Test
    void eachLineOfTheTableHolds() throws IOException, SQLException {
        engine.load(COLUMNS, List.of(ROW));
        List<String> expected;
        try (InputStream table = MeaningTest.class.getResourceAsStream("meanings.txt")) {
            expected = new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.contains(" => ") && !line.startsWith("#"))
                    .toList();
        }
        Map<Expression, String> known = together(expected.stream()
                .filter(line -> !line.endsWith(" => fails"))
                .map(line -> Engine.type(line.substring(0, line.indexOf(" => ")), COLUMNS))
                .toList());
        List<String> actual = new ArrayList<>();
        for (String line : expected) {
            String text = line.substring(0, line.indexOf(" => "));
            Expression expression = Engine.type(text, COLUMNS);
            actual.add(text + " => " + known.computeIfAbsent(expression, this::outcome)
                    + (line.contains(" :: ") ? " :: " + expression.type() : ""));
        }
        assertThat(actual)
                .hasSizeGreaterThan(100)
                .filteredOn(line -> !expected.contains(line))
                .isEmpty();
    }

    /** The outcomes that could be had several at a time. */
    private static Map<Expression, String> together(List<Expression> expressions) {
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

    /** The size at which a large case is tried. */
    int scaled(int size) {
        return size;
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
        assertThat(engine.render(Engine.type(text, COLUMNS)).length()).isLessThan(levels * 15_000);
        Expression expression = Engine.type(text, COLUMNS);
        Map<String, Object> row = new HashMap<>();
        IntStream.range(0, ROW.size()).forEach(i -> row.put(COLUMNS.get(i).name(), ROW.get(i)));
        assertThat(outcome(expression))
                .isEqualTo(levels == times ? expected : Values.show(new Evaluator(row).value(expression)));
    }

    @Test
    void everyLetterChangesCaseAsInJava() throws SQLException {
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
        for (String function : List.of("lower", "upper")) {
            Expression expression = Engine.type(function + "(s)", columns);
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
        String row = backend.equals(Engine.ORACLE_MYSQL) ? "row(" : "(";
        String values = numbers.stream()
                .map(number -> row + engine.render(new Literal(number, Type.DOUBLE)) + ")")
                .collect(Collectors.joining(", "));
        assertThat(engine.query("values " + values, Type.DOUBLE)).isEqualTo(numbers);

        List<Column> columns = List.of(new Column("s", Type.TEXT));
        engine.load(
                columns,
                numbers.stream()
                        .map(number -> List.<Object>of(number.toString()))
                        .toList());
        assertThat(engine.select(Engine.type("cast(s as double)", columns), "order by id"))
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
        assertThat(outcome(Engine.type(text, columns))).isEqualTo(expected);
    }

    @Test
    void computedTextSortsAndGroupsByCodePoint() throws SQLException {
        Expression text = Engine.type("concat(try_cast(x as integer), lower(x) || x)", load("text", "é _z B a a"));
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
                        Engine.type("x", load(typeName, values)),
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
        return outcome(Engine.type(text, COLUMNS));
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
