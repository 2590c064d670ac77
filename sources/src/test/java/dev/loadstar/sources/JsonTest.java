package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @TempDir
    Path project;

    /** The content is written with single quotes for double ones. */
    private Modelled json(String content) throws IOException {
        Files.writeString(project.resolve("t.json"), content.replace('\'', '"'));
        return new Modelled(project, "t.json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'a': 1}, {'a': 2}]",
                "\uFEFF{'a': 1}\r\n\r\n{'a': 2}\r\n",
                "{\n'a': 1\n}{'a': 2}",
                "[{'a': 1}]\n[]\n[{'a': 2}]"
            })
    void readsEachLayout(String content) throws IOException {
        assertThat(json(content).rows()).containsExactly("1", "2");
    }

    @Test
    void readsGzip() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(project.resolve("t.jsonl.gz")))) {
            out.write("{\"a\": \"blå\"}".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(new Modelled(project, "t.jsonl.gz").rows()).containsExactly("blå");
    }

    @Test
    void flattensWithoutMerging() throws IOException {
        Modelled file = json("{'a': null, 'a_b': 1}\n".repeat(3000) + "{'a': {'b': 'x'}, 'late': [1.10, {'k': []}]}");
        assertThat(file.layout()).containsExactly("a_b text", "a_b integer", "late text");
        assertThat(file.rows()).startsWith("NULL|1|NULL").endsWith("x|NULL|[1.10,{\"k\":[]}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            9007199254740993; 1; integer; 9007199254740993
            19.99; 1; decimal(15,4); 19.9900
            5.00; 1; decimal(15,4); 5.0000
            59.913868; 1; double; 59.913868
            0.30000000000000004; 1; double; 0.30000000000000004
            9007199254740993; 0.5; text; 9007199254740993
            18446744073709551615; 1; text; 18446744073709551615
            0.12345678901234567890; 1; text; 0.12345678901234567890
            1e999999999; 1; text; 1e999999999
            1.50; 'x'; text; 1.50
            '007'; '1'; text; 007
            true; null; boolean; 1
            null; null; -; NULL
            """)
    void typesAColumnWithoutLoss(String first, String second, String type, String value) throws IOException {
        Modelled file = json("[{'a': " + first + "}, {'a': " + second + "}]");
        assertThat(file.layout()).containsExactly("a " + type);
        assertThat(file.rows()).startsWith(value);
    }

    @Test
    void keepsTheDigitsOfDeclaredNumbers() throws IOException {
        assertThat(json("{'a': 0.1234567890123456, 'b': 0.30000000000000004, 'c': 1.50}")
                        .rows("a decimal(20,16)", "b decimal(4,2)", "c text"))
                .containsExactly("0.1234567890123456|0.30|1.50");
        assertThat(json("{'a': 1234567890123456.5}").failure(Fault.DATA, "a integer"))
                .contains("is not an integer");
    }

    @Test
    void readsLocalFormsInStringsOnly() throws IOException {
        Modelled file = json("{'a': 1.234, 'b': '25/01/2024'} {'a': '1.234,5', 'b': '02/03/2024'}");
        assertThat(file.rows("a decimal(8,3)", "b date")).containsExactly("1.234|2024-01-25", "1234.500|2024-03-02");
        assertThat(file.decimalComma().rows("a double")).containsExactly("1.234", "1234.5");
    }

    @Test
    void spellingsOfNullCoverNumbersToo() throws IOException {
        Modelled file = json("{'a': 1} {'a': -999} {'a': ' NA'}").nulls("NA", "-999");
        assertThat(file.layout()).containsExactly("a integer");
        assertThat(file.rows()).containsExactly("1", "NULL", "NULL");
    }

    @Test
    void anObjectInADeclaredColumnIsBad() throws IOException {
        assertThat(json("{'qty': 1} {'qty': {'$numberLong': '5'}} {'qty': null}")
                        .declaring("Qty")
                        .failure(Fault.DATA, "qty integer"))
                .contains("1 of its 3 rows", "row 2, column 'qty': an object");
        assertThat(json("{'qty': {'n': 5}}").declaring("qty").failure(Fault.DATA, "qty text"))
                .contains("row 1, column 'qty'");
        assertThat(json("{'qty': 1} {'qty': {'n': 5}}").rows()).containsExactly("1|NULL", "NULL|5");
    }

    @Test
    void unnests() throws IOException {
        Modelled file = json("{'o': {'lineItems': [1, null, 3]}, 'id': 1} {'o': {'lineItems': []}, 'id': 2} {'id': 3}");
        assertThat(file.unnest("o.line_items").rows()).containsExactly("1|1", "NULL|1", "3|1", "NULL|2", "NULL|3");
        assertThat(file.unnest("o_line_itmes").failure(Fault.MODEL)).contains("Did you mean 'o_lineItems'?");
    }

    @Test
    void givesAnEmptyArrayItsDeclaredColumns() throws IOException {
        assertThat(json("{'id': 1, 'items': []}")
                        .unnest("items")
                        .declaring("items_qty", "typo")
                        .layout())
                .containsExactly("id integer", "items -", "items_qty -");
    }

    @Test
    void streamsLongArraysWithTheFieldsAfterThem() throws IOException {
        String data = IntStream.range(0, 30_000)
                .mapToObj(i -> "{'n': " + i + "}")
                .collect(Collectors.joining(",", "{'data': [", "], 'page': "));
        List<String> rows = json(data + "1} {'data': [{'n': -1}], 'page': 2}" + data + "3}")
                .unnest("data")
                .rows();
        assertThat(rows)
                .hasSize(60_001)
                .startsWith("0|1")
                .endsWith("29999|3")
                .containsSequence("29999|1", "-1|2", "0|3");
    }

    @Test
    void aMalformedLineIsABadRow() throws IOException {
        Modelled file = json("{'a': 1}\n{'a': secret\n\n{'a': 3}\n{'a': 4, 'a': 5}\n7\n{'a': 6}");
        assertThat(file.failure(Fault.DATA))
                .contains(
                        "3 of its 6 rows",
                        "row 2, malformed JSON at line 2, column",
                        "Duplicate field 'a'",
                        "line 6 is not a JSON object");
        assertThat(file.rejecting(false).rows())
                .hasSize(6)
                .startsWith("1", "3", "6")
                .anyMatch(row -> row.contains("secret"));
        assertThat(file.rejecting(true).rows()).hasSize(6).noneMatch(row -> row.contains("secret"));
    }

    @Test
    void namesThePlaceOfMalformedJson() throws IOException {
        assertThat(json("[\n{'a': 1},\n{'a' 2}\n]").failure(Fault.DATA)).contains("t.json", "line 3, column 6");
        assertThat(json("[{'a': 1}").failure(Fault.DATA)).contains("ends in the middle");
        Files.write(project.resolve("t.json"), "{\"a\": \"blå\"}".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(new Modelled(project, "t.json").failure(Fault.DATA)).contains("`encoding`");
    }

    @Test
    void refusesWhatIsPastALimit() throws IOException {
        assertThat(json("{'a':".repeat(5000)).failure(Fault.DATA)).contains("nesting depth", "200");
        assertThat(json(IntStream.range(0, 10_001)
                                .mapToObj(i -> "{'k" + i + "': 1}")
                                .collect(Collectors.joining()))
                        .failure(Fault.DATA))
                .contains("10,000 different fields");
        assertThat(json("{'data': [" + ("'" + "x".repeat(1 << 20) + "',").repeat(17) + "1]}")
                        .failure(Fault.DATA))
                .contains("`unnest: data`");
    }

    @Test
    void aNumberThatIsLongerThanTheEarlierOnesStillDecidesTheType() throws IOException {
        Map<String, Type> types = Map.of(
                "1.5 2.25 3", Type.decimal(15, 4),
                "1.5 2.00001", Type.DOUBLE,
                "1.5 123456789012.5", Type.DOUBLE,
                "1 2.0", Type.decimal(15, 4),
                "1.5 1.2345678901234567891", Type.TEXT);
        for (Map.Entry<String, Type> numbers : types.entrySet()) {
            Files.writeString(project.resolve("n.jsonl"), numbers.getKey().replaceAll("\\S+", "{\"n\": $0}\n"));
            assertThat(Reading.of(project, "n.jsonl").fields().get(0).type())
                    .as(numbers.getKey())
                    .contains(numbers.getValue());
        }
    }

    @Test
    void theLastRowMayShowThatDatesAndNumbersHaveANotation() throws IOException {
        Files.writeString(project.resolve("n.jsonl"), """
            {"at": "2024-03-04", "n": 1.5}
            {"at": "02/03/2024", "n": 2}
            {"at": "13/03/2024", "n": "2,5"}
            """);
        assertThat(Reading.of(project, "n.jsonl").rows("date", "double"))
                .containsExactly("2024-03-04|1.5|1", "2024-03-02|2.0|2", "2024-03-13|2.5|3");
    }
}
