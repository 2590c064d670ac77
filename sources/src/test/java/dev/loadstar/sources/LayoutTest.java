package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.ReadMode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    private static final String[] TYPES = {"integer", "text"};
    private static final List<String> CLEAN = List.of("1|Zoé|1", "2|Li, Bo|2");

    @TempDir
    Path project;

    private TextFile file() {
        return new TextFile(project);
    }

    private static List<String> names(Reading reading) {
        return reading.fields().stream().map(Field::name).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;name\n1;Zoé\n2;Li, Bo\n",
                "id\tname\r\n1\tZoé\r\n2\t\"Li, Bo\"\r\n",
                "id|name\r1|Zoé\r2|Li, Bo",
                "\"id\";\"name\"\n\"1\";\"Zoé\"\n\"2\";\"Li, Bo\"\n",
                "\uFEFFsep=;\r\nid;name\r\n1;Zoé\r\n2;Li, Bo\r\n",
                "id;name\n;\n1;Zoé\n\n ; \n2;Li, Bo\n;\n",
                "id;name;\n1;Zoé;\n2;Li, Bo;\n",
                ";id;;name\n;1;;Zoé\n;2;;Li, Bo\n",
                "Customers\nid;name\n1;Zoé\n2;Li, Bo\n",
                "Customers, first quarter\n\nid;name\n1;Zoé\n2;Li, Bo\n",
                "Customers, first quarter\nid,name\n1,Zoé\n2,\"Li, Bo\"\n",
                "Customers,,\r\nAs of 2024-01-31,,\r\n,,\r\nid,name,\r\n1,Zoé,\r\n2,\"Li, Bo\",\r\n",
                "id ; name\n 1 ;\u00A0Zoé\t\n2;Li, Bo\u202F\n"
            })
    void readsLikeTheCleanFileAtBothReads(String content) throws IOException {
        Reading reading = file().of(content);
        assertThat(names(reading)).containsExactly("id", "name");
        assertThat(reading.rows(TYPES)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;name\r\n1;Zoé\r\n2;Li, Bo\r\n\u001A",
                "id;name\n1;Zoé\n2;Li, Bo\n\u001A\n",
                "sep=~\nid~name\n1~Zoé\n2~Li, Bo\n",
                "id;name\n1;Zoe\u0301\n;;;;\n2;Li, Bo\n",
                "id;name\n1;Zoé;\n2;Li, Bo;\n",
                "id;name;\n1;Zoé\n2;Li, Bo\n",
                "id;name;\n1;Zoé;\n2;Li, Bo\n",
                "\"Best\" customers\nid;name\n1;Zoé\n2;Li, Bo\n",
                "\"Customers, all\",\nid,name\n1,Zoé\n2,\"Li, Bo\"\n",
                "id,\tname\n1,\tZoé\n2,\t\"Li, Bo\"\n",
                "id,name\n\u00A01\t, \"Zoé\" \n2,\u00A0\"Li, Bo\"\u00A0\n"
            })
    void readsLikeTheCleanFileCarefully(String content) throws IOException {
        Reading reading = file().of(content);
        assertThat(names(reading)).containsExactly("id", "name");
        assertThat(reading.read(ReadMode.CAREFUL, TYPES).rows()).isEqualTo(CLEAN);
        assertThat(reading.attempt(ReadMode.FAST, TYPES)
                        .map(Reading.Result::rows)
                        .orElse(CLEAN))
                .isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            name,city/Li, Bo,Rome/Wu, Al,Oslo > name+city
            name,city//Li, Bo,Rome/Wu, Al,Oslo > name+city
            full name/Li, Bo/Wu, Al > full name
            Sales, Q1//id,v/1,2 > id+v
            Sales,Q1,draft//id,v/1,2 > id+v
            id,v//1,2/3,4 > id+v
            name,v//Ann,NA/Bob,2/Cy,3 > name+v
            name/Ann/Bob > name
            tags/a|b/c|d > tags
            id,my tags/1,a|b|c/2,d|e|f > id+my tags
            first name, last name/Ann,Lee/Bo,Li > first name+last name
            ,name/0,Ann/1,Bob > +name
            a,b,/x,y,/z,w,note > a+b+
            Sales by year/land,2023,2024/Peru,1,2 > land+2023+2024
            Sales/Region:,North/id,name,qty/1,Ann,2 > id+name+qty
            item,weight,price/bolt,,soon/nail,1,2 > item+weight+price
            name;price, net/nail;1,5/bolt;2,5 > name+price, net
            cafe\u0301,b/1,2 > café+b
            """)
    void findsTheHeader(String lines, String expected) throws IOException {
        assertThat(String.join("+", names(file().of(lines.replace('/', '\n'))))).isEqualTo(expected);
    }

    @Test
    void letsTheModelSettleTheLayout() throws IOException {
        assertThat(names(file().declaring("ID").of("All,customers\nid,name\n1,Ann\n")))
                .containsExactly("id", "name");
        assertThat(names(file().declaring("qty").of("Stock\nqty\n1\n"))).containsExactly("qty");
        assertThat(names(file().declaring("sales").of("Sales\nid,sales\n1,2\n")))
                .containsExactly("id", "sales");
        assertThat(names(file().declaring("total").of("a,b\nx,1\nTotal,\n"))).containsExactly("a", "b");
        assertThat(names(file().skip(0).of("My title\na,b\n1,2\n"))).containsExactly("My title");
        assertThat(file().skip(3).of("x,y\n\nz,w\na,b\n1,2\n").rows(TYPES)).containsExactly("1|2|1");
        assertThat(file().delimiter("#").of("a#b,c\n1#2,3\n").rows(TYPES)).containsExactly("1|2,3|1");
        assertThat(file().named("t.tsv").of("a,b\n1,2\n").failure("text")).contains("`delimiter: \",\"`");
        assertThat(file().named("t.tsv").delimiter("\t").of("a,b\n1,2\n").rows("text"))
                .containsExactly("1,2|1");
        assertThat(file().skip(9).of("a\n1\n").failure("text")).contains("empty", "`skip`");
    }

    @Test
    void keepsEmptyCellsBesideQuotesBetweenTabs() throws IOException {
        assertThat(file().of("a\tb\tc\n\t\"x\"\t\n").rows("text", "text", "text"))
                .containsExactly("NULL|x|NULL|1");
    }

    @Test
    void neverLetsATrailingDelimiterHideAShift() throws IOException {
        Reading reading = file().of("a,b,\n1,x,\n2,Li, Bo,\n3,\n4,y,\n").rejecting();
        assertThat(reading.attempt(ReadMode.FAST, TYPES)).isEmpty();
        assertThat(reading.read(ReadMode.CAREFUL, TYPES).rows()).containsExactly("1|x|1", "4|y|4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            id,name,city,/1,Ann,Paris/2,Smith, John,Rome/3,Bob,Oslo > 1|Ann|1 3|Bob|3
            id,name,city,/1,Ann,Paris/2,Smith, John,Rome > 1|Ann|1
            id,qty/1,5,/2,6,/Note,x > 1|5|1 2|6|2
            id,qty/1,5, > 1|5|1
            id,qty/1,5/2,6,/3,7 > 1|5|1 3|7|3
            """)
    void takesTheWidthOfMostRows(String lines, String rows) throws IOException {
        Reading reading = file().of(lines.replace('/', '\n')).rejecting();
        assertThat(names(reading)).doesNotContain("");
        assertThat(reading.read(ReadMode.CAREFUL, TYPES).rows()).containsExactly(rows.split(" "));
    }

    @Test
    void givesARecordThatTheSampleCutsOffNoSay() throws IOException {
        for (String cell : List.of("x".repeat(1 << 20), "\"" + "x,y\n".repeat(200) + "\"")) {
            assertThat(file().of("a,b\n1,x,\n2," + cell + ",\n")
                            .read(ReadMode.CAREFUL, "integer")
                            .rows())
                    .containsExactly("1|1", "2|2");
        }
    }

    @Test
    void ignoresControlZOnlyAtTheEnd() throws IOException {
        Reading reading = file().of("a\n\u001A\nx\n\u001A");
        assertThat(reading.attempt(ReadMode.FAST, "text")).isEmpty();
        assertThat(reading.read(ReadMode.CAREFUL, "text").rows()).containsExactly("\u001A|1", "x|2");
    }

    @Test
    void decodesStrictly() throws IOException {
        String content = "id;name\n1;Zoé\n2;Li, Bo\n";
        for (Charset charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThat(file().of("\uFEFF" + content, charset).rows(TYPES)).isEqualTo(CLEAN);
        }
        assertThat(file().encoding("windows-1252")
                        .of(content, StandardCharsets.ISO_8859_1)
                        .rows(TYPES))
                .isEqualTo(CLEAN);
        assertThat(file().encoding("windows-1252")
                        .of("a\n\u0081\n", StandardCharsets.ISO_8859_1)
                        .failure("text"))
                .contains("row 1", "windows-1252", "`encoding`");
    }

    @Test
    void readsGzipAndRefusesOneCutShort() throws IOException {
        assertThat(file().named("t.tsv.gz").of("id\tname\n1\tZoé\n2\tLi, Bo\n").rows(TYPES))
                .isEqualTo(CLEAN);
        Reading reading = file().named("t.csv.gz")
                .of(IntStream.range(0, 200_000).mapToObj(i -> i + ",x\n").collect(Collectors.joining("", "a,b\n", "")));
        Path path = project.resolve("t.csv.gz");
        byte[] whole = Files.readAllBytes(path);
        for (int lost : new int[] {4, 1000, whole.length / 2}) {
            Files.write(path, Arrays.copyOf(whole, whole.length - lost));
            assertThat(reading.failure(TYPES)).contains("cut short");
        }
        whole[whole.length - 6] ^= 1;
        Files.write(path, whole);
        assertThat(reading.failure(TYPES)).contains("damaged");
    }

    @Test
    void showsNoExcludedCell() throws IOException {
        String content = "a,card\nx,secret\n1,2,secret\n";
        assertThat(file().hiding().of(content).failure("integer"))
                .contains("'x'", "3 fields")
                .doesNotContain("secret");
        assertThat(file().hiding()
                        .of(content)
                        .rejecting()
                        .read(ReadMode.CAREFUL, "integer")
                        .rejects())
                .hasSize(2)
                .noneMatch(reject -> reject.contains("secret"));
    }

    @Test
    void refusesWhatIsPastTheLimits() throws IOException {
        assertThat(file().of("a,b\n1" + ",".repeat(20_000)).rejecting().failure("text"))
                .contains("row 1", "16,384");
        assertThat(file().of("a,b\n" + "1,x\n".repeat(50_000) + ",".repeat(20_000))
                        .failure("text"))
                .contains("row 50001", "16,384");
        assertThat(file().of("a,b\n" + "x".repeat(9 << 20) + "," + "y".repeat(9 << 20))
                        .failure("text"))
                .contains("row 1", "16,777,216");
    }
}
