package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.source.ReadMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest {
    @TempDir
    Path project;

    private Reading cell(String text) throws IOException {
        return Reading.csv(project, "a,b\n\"" + text + "\",x\n").in("Asia/Kolkata");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            text; ' 007 '; 007
            text; NA; NA
            text; '  '; NULL
            integer; ''; NULL
            integer; ' '; NULL
            integer; ' +6.0 '; 6
            integer; -9223372036854775808; -9223372036854775808
            integer; 9007199254740993.000; 9007199254740993
            decimal(5,2); -999.9900; -999.99
            decimal(38,10); -1234567890123456789012345678.0123456789; -1234567890123456789012345678.0123456789
            decimal(2,2); 0.5; 0.50
            double; -0.0; 0.0
            double; .5e1; 5.0
            boolean; ' YeS'; 1
            boolean; F; 0
            date; 2024-02-29; 2024-02-29
            date; 1582-10-10 00:00:00; 1582-10-10
            time; 07:05; 07:05:00
            time; 23:59:59.9999999; 23:59:59.999999
            timestamp; 2024-01-31; 2024-01-31 00:00:00
            timestamp; 2024-01-31T23:05; 2024-01-31 23:05:00
            timestamp; 1969-12-31 23:59:59.9999996; 1969-12-31 23:59:59.999999
            timestamp; 9999-12-31 23:59:59; 9999-12-31 23:59:59
            date=dd/MM/yyyy; 25/01/2024; 2024-01-25
            date=d MMM yy; 5 JAN 24; 2024-01-05
            date=yyyyMMdd; 20240131; 2024-01-31
            timestamp=M/d/uuuu h:mm a; 1/25/2024 3:07 pm; 2024-01-25 15:07:00
            timestamp=dd.MM.yyyy[ HH:mm]; 25.01.2024; 2024-01-25 00:00:00
            timestamp=dd.MM.yyyy HH:mm XXX; 25.01.2024 10:00 +01:00; 2024-01-25 14:30:00
            time=HHmm; 0705; 07:05:00
            """)
    void readsUsualFormsAtBothReads(String type, String text, String expected) throws IOException {
        assertThat(cell(text).rows(type)).containsExactly(expected + "|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            integer; 1.5e3; 1500
            integer; 0e99; 0
            decimal(5,2); 125e-2; 1.25
            decimal(5,2); .5; 0.50
            double; 1e308; 1.0E308
            date; 0001-01-01; 0001-01-01
            date; 2024-01-31T18:30Z; 2024-02-01
            timestamp; 2024-01-31 23:00:00-0100; 2024-02-01 05:30:00
            """)
    void readsRareFormsCarefully(String type, String text, String expected) throws IOException {
        assertThat(cell(text).read(ReadMode.CAREFUL, type).rows()).containsExactly(expected + "|1");
    }

    @Test
    void movesInstantsToAFixedZoneAtBothReads() throws IOException {
        Reading reading = Reading.csv(project, "a\n2024-01-31T23:00:00Z\n2024-01-31 23:00:00.5-01:30\n");
        assertThat(reading.in("+02:00").rows("timestamp"))
                .containsExactly("2024-02-01 01:00:00|1", "2024-02-01 02:30:00.500000|2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            integer; 2.6
            integer; 0x1F
            integer; 1_000
            integer; -
            integer; ٣
            integer; 9223372036854775808
            integer; 1e999999999
            integer; 1e99999999999
            decimal(5,2); 1.239
            decimal(5,2); 1000
            decimal(5,2); 1e-999999999
            double; NaN
            double; -inf
            double; 1e999
            double; 1d
            double; +-1
            boolean; 2
            date; 2023-02-30
            date; infinity
            date; epoch
            date; 0000-01-01
            date; 2024-1-5
            date; 2024-01-31 00:00:01
            time; 24:00:00
            time; 10:00:00+02
            timestamp; 2024-01-31 24:00:00
            timestamp; 2024-01-31 23:59:60
            timestamp; 9999-12-31 23:00:00Z
            date=dd/MM/yyyy; 30/02/2023
            """)
    void namesBadValues(String type, String text) throws IOException {
        assertThat(cell(text).failure(type)).contains("t.csv", "row 1", "column 'a'", text, "bad_values: reject");
    }

    @Test
    void refusesNulInText() throws IOException {
        assertThat(cell("a\0b").failure("text")).contains("'a\\x00b' holds a NUL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"date=jj", "date=YYYY-MM-DD", "date=yyyy-mm-dd", "timestamp=yyyy-MM-dd hh:mm", "integer=yyyy"})
    void refusesAnUnusablePattern(String type) throws IOException {
        Reading reading = cell("2024-01-31");
        assertThat(Reading.message(Fault.MODEL, () -> reading.read(ReadMode.FAST, type)))
                .contains("`format`", "'c0'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            integer; -9223372036854775807.00
            integer; 10
            integer; -123456789012345678
            decimal(5,2); -129.5
            decimal(30,17); 9.25
            double; 9007199254740.993
            date; 2024-02-29
            timestamp; 1969-12-31T23:59:59.5Z
            decimal(4,2); 19.5000000000000000000000000000000000000000000
            decimal(4,0); 9999.
            decimal(38,20); -999999999999999999.00000000000000000009
            double; -12.50e-10
            boolean; no
            date; 2024-02-29 00:00:00.0
            time; 23:59:59.1234567
            timestamp; 2024-02-29 19:59:59
            timestamp; 1900-02-28T23:59:59.1234567-01:30
            """)
    void whatTheFastReadAcceptsTheCarefulOneReadsAlike(String type, String seed) throws IOException {
        Random random = new Random(seed.hashCode());
        String alphabet = "0011223459 .-+:eTZ_\tx";
        int accepted = 0;
        for (int i = 0; i < Integer.getInteger("loadstar.tries", 40); i++) {
            StringBuilder text = new StringBuilder(seed);
            for (int edits = i == 0 ? 0 : 1 + random.nextInt(2); edits > 0 && !text.isEmpty(); edits--) {
                int at = random.nextInt(text.length());
                String letter = String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
                switch (random.nextInt(4)) {
                    case 0 -> text.insert(at + random.nextInt(2), letter);
                    case 1 -> text.setLength(at);
                    default -> text.replace(at, at + 1, letter);
                }
            }
            Reading reading = cell(text.toString()).in("UTC");
            Optional<Reading.Result> fast = reading.attempt(ReadMode.FAST, type);
            if (fast.isPresent()) {
                accepted++;
                assertThat(reading.attempt(ReadMode.CAREFUL, type))
                        .as("'%s'", text)
                        .isEqualTo(fast);
            }
        }
        assertThat(accepted).isPositive();
    }
}
