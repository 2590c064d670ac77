package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvTest {
    @TempDir
    Path project;

    private Reading csv(String content) throws IOException {
        return Reading.csv(project, content);
    }

    @Test
    void readsQuotesAMarkLineEndsAndBlankLines() throws IOException {
        Reading reading = csv("\uFEFFid, name \r\n\r\n1,\"a,\"\"b\"\"\r\nc\"\r\n\r\n#2,'𐀀'\r\n3,5\" pipe\r\n4,\"\"");
        assertThat(reading.fields()).containsExactly(Field.of("id", Type.TEXT), Field.of("name", Type.TEXT));
        assertThat(reading.rows("text", "text"))
                .containsExactly("1|a,\"b\"\r\nc|1", "#2|'𐀀'|2", "3|5\" pipe|3", "4|NULL|4");
    }

    @Test
    void readsAHeaderAlone() throws IOException {
        assertThat(csv("a,b").rows("integer", "text")).isEmpty();
        assertThat(csv("\n\n\"a\nb\",c\n1,2\n").rows("integer", "text")).containsExactly("1|2|1");
        assertThat(csv("a,,a\n").fields()).extracting(Field::name).containsExactly("a", "a");
    }

    @Test
    void tellsBlankLinesFromEmptyCellsInOneColumn() throws IOException {
        assertThat(csv("a\n1\n\n  \n\"\"\n2\n")
                        .read(ReadMode.CAREFUL, "integer")
                        .rows())
                .containsExactly("1|1", "NULL|2", "2|3");
    }

    @Test
    void namesWhatIsNotCsv() throws IOException {
        assertThat(csv("").failure("text")).contains("t.csv is empty");
        assertThat(csv("a,b\n1,2\n3,\"x\n4,5\n").rejecting().failure("text")).contains("row 2 (line 3)", "quote");
        assertThat(csv("a,b\n\"1\"2,3\n").failure("text")).contains("row 1", "closing quote");
        Files.writeString(project.resolve("t.csv"), "a,b\n1,x\n2,café\n", StandardCharsets.ISO_8859_1);
        assertThat(Reading.of(project, "t.csv").rejecting().failure("text", "text"))
                .contains("row 2", "caf", "encoding");
        Files.writeString(project.resolve("t.csv"), "a,b\n1,x\n", StandardCharsets.UTF_16LE);
        assertThat(Reading.of(project, "t.csv").failure("text")).contains("header", "encoding");
    }

    @Test
    void showsRowsOfTheWrongWidth() throws IOException {
        assertThat(csv("id,street,note\n1,Rue A, 12,\n").failure("text"))
                .contains("row 1, 4 fields where the header has 3: 1,Rue A, 12,");
        assertThat(csv("a,b\n1,2,\"\"\n3,4\n").failure("text")).contains("3 fields");
        assertThat(csv("a,b\n1,\t\"x\n").failure("text")).contains("quote");
        assertThat(csv("a,b\n1,2\n3").failure("text")).contains("row 2, 1 field ");
    }

    @Test
    void countsAllBadRowsAndShowsAFew() throws IOException {
        assertThat(csv("a\n" + "1\nx\n".repeat(1500)).failure("integer"))
                .contains("1,500 of its 3,000 rows", "row 10, column 'a': 'x' is not an integer", "1,495 more rows")
                .doesNotContain("row 12");
    }

    @Test
    void setsBadRowsAsideUnderTheirNumbers() throws IOException {
        Reading.Result result =
                csv("a,b\n1,x\n\n2.6,\"y\nz\"\n3\n4,w\n").rejecting().read(ReadMode.CAREFUL, "integer", "text");
        assertThat(result.rows()).containsExactly("1|x|1", "4|w|4");
        assertThat(result.rejects())
                .containsExactly(
                        "column 'a': '2.6' is not an integer|2|{\"a\":\"2.6\",\"b\":\"y\\nz\"}",
                        "1 field where the header has 2: 3|3|[\"3\"]");
    }

    @Test
    void keepsOrderAndLosesNoLateFailureInALargeFile() throws IOException {
        int count = 400_000;
        String padding = "x".repeat(90);
        String content = IntStream.rangeClosed(1, count)
                .mapToObj(i -> i + ",\"" + padding + (i % 7 == 0 ? "\nz,y" : "") + "\"\n")
                .collect(Collectors.joining("", "a,b\n", ""));
        assertThat(csv(content).rows("integer"))
                .isEqualTo(IntStream.rangeClosed(1, count)
                        .mapToObj(i -> i + "|" + i)
                        .toList());
        assertThat(csv(content + "2.6,z\n").failure("integer")).contains("row 400001");
        assertThat(csv(content + "1,\"z\n2,w\n").failure("integer")).contains("row 400001");
    }

    @Test
    void cutsALargeFileOnlyBetweenRows() throws IOException {
        Random random = new Random(11);
        List<String> notes = List.of(
                "\"two\nlines, \"\"one\"\" cell\"",
                "\"\r\n\"",
                " padded ",
                "e\u0301",
                "",
                "\"" + "long\n".repeat(300) + "\"");
        List<String> ends = List.of("\n", "\r\n", "\r", "\n\n", "\n, ,,\r\n");
        StringBuilder text = new StringBuilder("id,note,amount,at\r\n");
        for (int id = 1; id <= 8_000; id++) {
            text.append(id)
                    .append(',')
                    .append(notes.get(random.nextInt(notes.size())))
                    .append(',')
                    .append(BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(19))
                            .toPlainString())
                    .append(',')
                    .append(Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000)))
                    .append(ends.get(random.nextInt(ends.size())));
        }
        assertThat(Reading.csv(project, text.toString())
                        .in("America/New_York")
                        .rows("integer", "text", "double", "timestamp"))
                .hasSize(8_000)
                .allMatch(row -> row.endsWith("|" + row.substring(0, row.indexOf('|'))));
    }

    @Test
    void whatTheFastReadAcceptsTheCarefulOneReadsAlike() throws IOException {
        Random random = new Random(7);
        String[] headers = {
            "a,b\n",
            "a,b\r\n",
            "\"a\",\"b\"\n",
            "\uFEFF\"a\",b\n",
            "a,b\r",
            "a\n",
            " \"a,\" ,b\n",
            "a,\n",
            "Title\n\na,b\n",
            "My title,\r\n\r\n,\r\na,b\r\n",
            "\n\na,b\n",
            "\r\ra,b\r",
            "sep=,\na,b,\n",
            "\uFEFF\n \na,b\n"
        };
        String[] pieces = {
            "x", "x", ",", ",", "\n", "\n", "\"", "\"\"", "\"y\"", " ", "\r\n", "\r", "\t", "\\", "#", "x,y\n",
            "\uFEFF", "\u00A0", "e\u0301", "é"
        };
        int accepted = 0;
        for (int i = 0; i < Integer.getInteger("loadstar.tries", 40) * 15; i++) {
            String header = headers[random.nextInt(headers.length)];
            StringBuilder content = new StringBuilder(header);
            random.ints(random.nextInt(8), 0, pieces.length).forEach(piece -> content.append(pieces[piece]));
            Reading reading = csv(content.toString());
            try {
                reading.fields();
            } catch (LoadstarException e) {
                // A stray quote, met in the search for values under a nameless column, or a comment.
                assertThat(e.getMessage()).containsAnyOf("quote", "`comment");
                continue;
            }
            String[] types =
                    reading.fields().size() > 1 && i % 4 > 0 ? new String[] {"text", "text"} : new String[] {"text"};
            Optional<Reading.Result> fast = reading.attempt(ReadMode.FAST, types);
            if (fast.isPresent()) {
                accepted++;
                assertThat(reading.attempt(ReadMode.CAREFUL, types))
                        .as(Json.write(content.toString()))
                        .isEqualTo(fast);
            }
        }
        assertThat(accepted).isGreaterThan(50);
    }
}
