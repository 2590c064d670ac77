package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.spi.source.layout.RowOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which lines of a text file are rows. In the examples a slash ends a line. */
class RowsTest {
    private static final LayoutOptions HEADLESS = LayoutOptions.NONE.withoutHeader();

    @TempDir
    Path project;

    private TextFile file() {
        return new TextFile(project);
    }

    private static String lines(String text) {
        return text.replace('/', '\n');
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item,amount/Tea,3/Cake,4/Total,7",
                "item,amount/Tea,3/Cake,4/,7.00///,/",
                "item,amount/Tea,3/Cake,-3/GRAND TOTAL:,0",
                "item;amount/Tea;1.000,50/Cake;4,25/Gesamtsumme;1.004,75",
                "item,amount/Tea,$3.10/Cake,\"$1,000.00\"/Total amount (2 items),\"$1,003.10\"",
                "item,amount/Tea,0.1/Cake,0.2/合計,0.30000000000000004",
                "day,qty,amount/2024-01-05,1,3/2024-01-06,2,4/January,3,7",
                "id,item,unit,amount/1,Tea,EUR,3/2,Cake,EUR,4/,,EUR,7",
                "year,item,amount/2024,Tea,3/2024,Cake,4/2024,Total,7",
                "item,amount/Tea,3/Cake,4/Food Total,7/Pen,1/Ink,1/Office Total,2/Total,9",
                "item,amount/Tea,3/item,amount/Cake,4/Total,7"
            })
    void refusesATotalUntilItIsSkippedOrKept(String text) throws IOException {
        assertThat(file().of(lines(text)).rejecting().failure("text")).contains("total", "`skip_footer: 1`");
        List<String> all = file().framed(LayoutOptions.NONE.withFooter(0))
                .of(lines(text))
                .read(ReadMode.CAREFUL, "text")
                .rows();
        if (!text.contains("Office")) {
            assertThat(file().framed(LayoutOptions.NONE.withFooter(1))
                            .of(lines(text))
                            .read(ReadMode.CAREFUL, "text")
                            .rows())
                    .isEqualTo(all.subList(0, all.size() - 1));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item,amount/Tea,3/Cake,4/Bun,7",
                "item,amount/Tea,3/Cake,4/Total Recall,7",
                "firm,amount/BP,3/Shell,4/Total,5",
                "firm,qty,amount/BP,1,3/Shell,1,4/Total,5,7",
                "item,amount/Tea,3/Total,3",
                "item,amount/Tea,3/Cake,0/,3",
                "amount/3/4/7",
                "n,item/1,Tea/2,Cake/3,",
                "item,amount/Tea,3/Cake,/Total,3",
                "qty,amount/1,3/2,4/3,7",
                "qty,amount/1,3/2,4/3,",
                "id,item,amount/1,Tea,3/2,Cake,4/3,,7",
                "day,item,amount/2024-01-05,Tea,3/2024-01-06,Cake,4/2024-01-07,,7"
            })
    void keepsALastRowThatIsNoTotal(String text) throws IOException {
        assertThat(file().of(lines(text)).rows("text")).hasSize(text.split("/", -1).length - 1);
    }

    @Test
    void findsTheEndOfALargeFile() throws IOException {
        // The first size ends the rows just where the quick reader ends a block.
        for (int count : new int[] {16_383, 40_000}) {
            String rows = "id,amount\n" + "12345,2\n".repeat(count);
            String text = rows + "Total," + 2 * count + "\r\n\r\n\"Printed\nby Ann\",\n";
            for (String name : List.of("t.csv", "t.csv.gz")) {
                assertThat(file().named(name).of(text).failure("text")).contains("`skip_footer: 2`");
                assertThat(file().named(name)
                                .framed(LayoutOptions.NONE.withFooter(1))
                                .of(text)
                                .failure("text"))
                        .contains("`skip_footer: 2`");
                assertThat(file().named(name)
                                .framed(LayoutOptions.NONE.withFooter(2))
                                .of(text)
                                .rows("integer", "integer"))
                        .hasSize(count);
            }
            assertThat(file().of(rows + "Total," + 2 * count
                                    + ",\n".repeat(200_000).substring(1))
                            .failure("text"))
                    .contains("`skip_footer: 1`");
        }
    }

    @Test
    void bothReadsAgreeOnWhichLinesAreRows() throws IOException {
        Random random = new Random(3);
        String[] pieces = {
            "x,1\n", "y,2\r\n", "Total,3\n", "a,b\n", "\n", ",\r", "\"", "'", "z\",4\n", "\"p\nq\",5\n", "note"
        };
        char[] quotes = {'"', '\'', LayoutOptions.NO_QUOTE};
        int accepted = 0;
        for (int i = 0; i < Integer.getInteger("loadstar.tries", 40) * 10; i++) {
            LayoutOptions framing = new LayoutOptions(
                    Optional.of(random.nextBoolean()),
                    Optional.of(random.nextInt(3)).filter(any -> random.nextBoolean()),
                    Optional.of(quotes[random.nextInt(3)]).filter(any -> random.nextBoolean()),
                    Optional.empty(),
                    LineOptions.NONE,
                    RowOptions.NONE);
            String text = random.ints(random.nextInt(10), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining("", framing.hasHeader() ? "a,b\n" : "", ""));
            Reading reading = file().framed(framing).declaring("a", "b").of(text);
            Optional<Reading.Result> fast = reading.attempt(ReadMode.FAST, "text", "text");
            if (fast.isPresent()) {
                accepted++;
                assertThat(reading.attempt(ReadMode.CAREFUL, "text", "text"))
                        .as(framing + text)
                        .isEqualTo(fast);
            }
        }
        assertThat(accepted).isGreaterThan(50);
    }

    @Test
    void warnsOfWhatItCannotSettle() throws IOException {
        assertThat(file().of(lines("item,price,amount/Tea,1,3/Cake,2,4/Total,1.5,7"))
                        .warnings("text"))
                .singleElement()
                .asString()
                .contains("may be a total");
        assertThat(file().framed(LayoutOptions.NONE.withFooter(1))
                        .of(lines("item,amount/Tea,3/Cake,4"))
                        .warnings("text"))
                .singleElement()
                .asString()
                .contains("looks like a row");
        assertThat(file().of(lines("Ann,Oslo/Bo,Oslo/Cy,Oslo")).warnings("text"))
                .singleElement()
                .asString()
                .contains("`header: false`");
        assertThat(file().of(lines("land,2023,2024/Peru,1,2")).warnings("text")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,city", "\"id\",\"city\"", " id , city ,", "\uFEFFid,city", "\uFEFF\"id\",\"city\""})
    void leavesOutARepeatedHeader(String again) throws IOException {
        Reading reading = file().of(lines("id,city/1,Oslo/" + again + "/2,city/" + again));
        assertThat(reading.attempt(ReadMode.FAST, "text", "text")).isEmpty();
        assertThat(reading.attempt(ReadMode.FAST, "text")).isEmpty();
        assertThat(reading.read(ReadMode.CAREFUL, "integer", "text").rows()).containsExactly("1|Oslo|1", "2|city|2");
        assertThat(reading.warnings("text")).containsExactly("t.csv: left out 2 rows that repeat the header.");
    }

    @Test
    void keepsTheNameOfASingleColumnAsAValue() throws IOException {
        assertThat(file().of(lines("word/word/other")).rows("text")).containsExactly("word|1", "other|2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,title,qty/1,\"Late,3/2,Plain,4/3,Vinyl 12\",5",
                "id,title,qty/1,\"Late,3/2,Plain,4//3,Vinyl 12\",5",
                "id,title,qty/1,\"Late,3/2,Vinyl 12\",5/3,Plain,4",
                "id,title,note/1,\"Late,a/2,Plain,b/3,Vinyl,12\"",
                "name\ttitle/a\t\"Late/b\tPlain/c\t12\""
            })
    void refusesQuotesThatSwallowRows(String text) throws IOException {
        assertThat(file().of(lines(text)).rejecting().failure("text")).contains("row 1", "`quote: none`");
        assertThat(file().framed(LayoutOptions.NONE.withQuote(LayoutOptions.NO_QUOTE))
                        .of(lines(text))
                        .rows("text", "text"))
                .hasSize(3)
                .first()
                .asString()
                .contains("|\"Late|");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,address/1,\"Main St 1/Springfield, IL\"",
                "name,address/Ann,\"Flat 2/12, Main St/Oslo\"",
                "name,address/Ann,\"Flat 2,/Main St,/Oslo\"",
                "id,tags,qty/1,\"a/b,c,d/e\",3",
                "id,json/1,\"{/  a: 1,/  b: 2/}\""
            })
    void keepsACellOfSeveralLines(String text) throws IOException {
        assertThat(file().of(lines(text)).rows("text", "text")).hasSize(1);
    }

    @Test
    void takesTheModelsQuote() throws IOException {
        assertThat(file().framed(LayoutOptions.NONE.withQuote('"'))
                        .of(lines("a,b/1,\"x/2,y/3,z\""))
                        .rows("integer"))
                .containsExactly("1|1");
        assertThat(file().framed(LayoutOptions.NONE.withQuote('\''))
                        .of(lines("'a','b'/'1','it''s, 12\"'"))
                        .rows("integer", "text"))
                .containsExactly("1|it's, 12\"|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,Tea/2,Cake", "\uFEFF1;Tea\r/2;Cake\r/", "/1|Tea|/2|Cake|", "sep=;/\"1\";Tea/2;Cake"})
    void readsAFileWithoutAHeaderOnlyIfToldTo(String text) throws IOException {
        assertThat(Reading.message(Fault.MODEL, file().of(lines(text))::fields)).contains("`header: false`", "2 cells");
        assertThat(file().framed(HEADLESS)
                        .declaring("id", "item")
                        .of(lines(text))
                        .read(ReadMode.CAREFUL, "integer", "text")
                        .rows())
                .containsExactly("1|Tea|1", "2|Cake|2");
    }

    @Test
    void letsTheModelSayWhetherThereIsAHeader() throws IOException {
        TextFile headless = file().framed(HEADLESS).declaring("id", "item");
        assertThat(headless.of("\uFEFF1,Tea\n").rows("text", "text")).containsExactly("1|Tea|1");
        assertThat(headless.of("").rows("text")).isEmpty();
        assertThat(headless.of("1,Tea,3\n").failure("text")).contains("3 fields where `columns` names 2");
        assertThat(headless.skip(1).of("Title\n1,Tea\n").rows("text")).containsExactly("1|1");
        assertThat(file().framed(LayoutOptions.NONE.withHeader(true))
                        .of("size,10\nS,3\n")
                        .rows("text"))
                .containsExactly("S|1");
    }

    @Test
    void takesNoRowForATitle() throws IOException {
        for (String text : List.of("1,Ann,,/B2,Bo,Oslo,NO/B3,Cy,Rome,IT", "A1,2024-01-05/2,2024-01-06/3,2024-01-07")) {
            assertThat(Reading.message(Fault.MODEL, file().of(lines(text))::fields))
                    .contains("line 1", "`header: false`");
        }
        String sorted = IntStream.range(1, 4).mapToObj(i -> i + ",Oslo\n").collect(Collectors.joining());
        assertThat(file().declaring("id", "city")
                        .of(sorted + "id,city\n7,Rome\n")
                        .failure("text"))
                .contains("line 1", "`skip: 3`");
        assertThat(file().declaring("id", "city").of(sorted + "id,city\n").failure("text"))
                .contains("line 1", "`skip: 3`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"<!DOCTYPE html>\n<p>Log in", "\uFEFF\n <!-- a -->\n<HTML lang=\"en\"><body>", "<?xml?><html>"})
    void refusesAWebPage(String page) throws IOException {
        assertThat(file().named("t.csv.gz").of(page).failure("text")).contains("HTML");
        assertThat(file().of("id,page\n1,<html>\n").rows("text", "text")).containsExactly("1|<html>|1");
    }
}
