package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.source.ReadMode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotationTest {
    @TempDir
    Path project;

    private TextFile file() {
        return new TextFile(project);
    }

    /** A comma-separated file whose first column has the cells that {@code cells} joins by ampersands. */
    private Reading column(String cells) throws IOException {
        return file().of("a,b\n\"" + cells.replace(" & ", "\",x\n\"") + "\",x\n")
                .rejecting();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
            double > 1,234.5 & 1,234 & -1,234,567 > 1234.5 & 1234.0 & -1234567.0
            double > 1.234 & 1.234,5 & 0,125 & 1,5E3 > 1234.0 & 1234.5 & 0.125 & 1500.0
            double > 1 234,5 & 1\u00A0234 & 1\u202F234 > 1234.5 & 1234.0 & 1234.0
            double > 1'234.5 & 1’234 > 1234.5 & 1234.0
            double > −0,75 & −2 & (3) & 4- & (5 & -6- & (-7) > -0.75 & -2.0 & -3.0 & -4.0
            double > $1,234.50 & ($5.00) & $(6) & -$3.25 & $-3 & $ 4- & $ -   & USD 7 & 8USD & 9 > 1234.5 & -5.0 & -6.0 & -3.25 & -3.0 & -4.0 & 0.0 & 7.0 & 8.0 & 9.0
            double > 1.234,50 € & −2,5\u00A0€ & (3,00 EUR) & 4,00- € & - € & 12,- € > 1234.5 & -2.5 & -3.0 & -4.0 & 0.0 & 12.0
            integer > $1,200 & $950 > 1200 & 950
            integer > ₹12,34,567 > 1234567
            double > $5 CAD & CAD 6 & $ & - & 5 ABC & $5% & 5 CR & 12,- & $$5 > 5.0 & 6.0
            decimal(6,4) > 12% & 7,5 % & (0,25%) & -% & 0,001% > 0.1200 & 0.0750 & -0.0025
            timestamp > 2024-01-25 07:05:09.5 UTC & 2024-01-25 07:05:09 -0400 > 2024-01-25 07:05:09.500000 & 2024-01-25 11:05:09
            timestamp=epoch_seconds > 1719777600 & -1.5 & 1.7197776E9 & 1719777600250 & 1e99 & x > 2024-06-30 20:00:00 & 1969-12-31 23:59:58.500000 & 2024-06-30 20:00:00
            timestamp=epoch_micros > 1719777600000001 > 2024-06-30 20:00:00.000001
            timestamp=excel > 45473.33333 & 45473,5 & 45,473 & 59 & 60 & 61 & 0 > 2024-06-30 08:00:00 & 2024-06-30 12:00:00 & 1900-02-28 00:00:00 & 1900-03-01 00:00:00
            time=excel > 0.75 & 1.5 & -0.5 > 18:00:00
            date=MMM yyyy > Feb 2024 & 3 Feb 2024 > 2024-02-01
            date=yyyy-MM > 2024-02 & 2024-13 > 2024-02-01
            date=yyyy-'Q'Q > 2024-Q3 > 2024-07-01
            date=yyyy > 2024 > 2024-01-01
            double > 1.234 & 2.345 > 1.234 & 2.345
            integer > 1.234.567 & 1.000 & 12,0 > 1234567 & 1000 & 12
            double > 1,234.5 & 12,34.5 & 1,2345.5 & 1,234 567 & 1 23 & 0,123.5 > 1234.5
            double > EUR & 2,5 & #N/A & 1,234 & Total > 2.5 & 1.234
            double > 1.5 & 2.5 & 3,5 & 1,234 & 7 > 1.5 & 2.5 & 7.0
            double > 1,5 & 2,5 & 3.5 & 1.234 > 1.5 & 2.5
            date > 03/04/2024 & Total & 25/01/2024 & 31/02/2024 > 2024-04-03 & 2024-01-25
            date > 3/4/2024 & 1/25/2024 > 2024-03-04 & 2024-01-25
            date > 25.01.2024 & 3.4.2024 > 2024-01-25 & 2024-04-03
            date > 25 Jan 2024 & 2024-03-04 & 26 Jan 2024 & 2024-02-30 > 2024-01-25 & 2024-03-04 & 2024-01-26
            timestamp > 1/25/2024 & 2024-03-04T07:05 & 1/2/2024 > 2024-01-25 00:00:00 & 2024-03-04 07:05:00 & 2024-01-02 00:00:00
            double > 1,200 & 1,500 & 12.50 > 1200.0 & 1500.0 & 12.5
            integer > 1.000 & 950 > 1 & 950
            date > 25-01-2024 > 2024-01-25
            date > 01/01/2024 & 02/02/2024 > 2024-01-01 & 2024-02-02
            date > 2024/01/25 & 2024/3/4 > 2024-01-25 & 2024-03-04
            date > 25 Jan 2024 & 3-SEPT-2024 & 1 Foo 2024 > 2024-01-25 & 2024-09-03
            date > Jan 25, 2024 & March 4 2024 > 2024-01-25 & 2024-03-04
            date > 2024-01-25 & 03/04/2024 & 2024-01-26 & 25/01/24 > 2024-01-25 & 2024-01-26
            date > 25/01/2024 & 26/01/2024 & 01/27/2024 & 03/04/2024 > 2024-01-25 & 2024-01-26
            timestamp > 1/25/2024 3:07 PM & 1/2/2024 12:00:09 am & 1/2/2024 13:00 PM > 2024-01-25 15:07:00 & 2024-01-02 00:00:09
            timestamp > 25.01.2024 7:05 & 26.01.2024 > 2024-01-25 07:05:00 & 2024-01-26 00:00:00
            timestamp > Jan 25, 2024, 12:30 PM > 2024-01-25 12:30:00
            time > 7:05 & 7:05:09 pm > 07:05:00 & 19:05:09
            """)
    void readsTheOneReadingAndRejectsTheRest(String type, String cells, String values) throws IOException {
        Reading.Result result = column(cells).read(ReadMode.CAREFUL, type);
        assertThat(result.rows()).map(row -> row.substring(0, row.indexOf('|'))).containsExactly(values.split(" & "));
        assertThat(result.rows().size() + result.rejects().size()).isEqualTo(cells.split(" & ", -1).length);
        assertThat(column(cells).attempt(ReadMode.FAST, type).orElse(result)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            double > 1,234 & 7 & Total > decimal_mark
            double > 1,200 & 1,500 & 12,50 > decimal_mark
            integer > 1,000 > decimal_mark
            double > 1.200 € & 950 € > decimal_mark
            double > 1,659 € > decimal_mark
            double > $5 & 6 & €7 > : '$5' and '€7' are in different currencies
            double > $5 & 6% > different units
            double > 5% & 12 & 7% > stands among percentages
            double > 1.234 & 2.345 & 2,5 > decimal_mark
            date > 03/04/2024 & 05/05/2024 & 13/13/2024 > format: M/d/yyyy
            timestamp > 03.04.2024 10:00 > format: d.M.yyyy
            """)
    void asksWhereTwoReadingsRemain(String type, String cells, String option) throws IOException {
        assertThat(column(cells).failure(type)).contains("t.csv, column 'a'", option);
    }

    @ParameterizedTest
    @CsvSource({
        "45473, format: excel",
        "1719777600250, format: epoch_millis",
        "2024-06, format: yyyy-MM",
        "5. Okt 2024, locale"
    })
    void namesTheOptionThatMayReadADate(String cell, String option) throws IOException {
        assertThat(file().of("a,b\n" + cell + ",x\n").failure("date")).contains("`" + option + "`");
    }

    @Test
    void countsTimeFromStoredNumbers() throws Exception {
        assertThat(Reading.parquet(project, "select 1719777600250, 1719777600000001::double, 45473.5::decimal(9,2)")
                        .in("Asia/Kolkata")
                        .rows("timestamp=epoch_millis", "timestamp=epoch_micros", "timestamp=excel"))
                .containsExactly("2024-07-01 01:30:00.250000|2024-07-01 01:30:00.000001|2024-06-30 12:00:00|1");
    }

    @Test
    void doubtsAPointBeforeThreeDigitsWhereCommasMayBeDecimal() throws IOException {
        assertThat(file().of("a;b\n1.234;2,5\n").failure("double")).contains("1.234 or 1234", "decimal_mark");
        assertThat(file().of("a\tb\n1.234\t2,5\n").failure("double")).contains("decimal_mark");
        assertThat(file().of("a;b\n1.234;x\n").failure("double")).contains("decimal_mark");
        assertThat(file().of("a;b\n1.234;2.5\n")
                        .read(ReadMode.CAREFUL, "double", "double")
                        .rows())
                .containsExactly("1.234|2.5|1");
        assertThat(file().of("a\tb\n1.234\tx\n")
                        .read(ReadMode.CAREFUL, "double")
                        .rows())
                .containsExactly("1.234|1");
        assertThat(file().of("a;b\n1.234;2,5\n0.5;x\n").rows("double")).containsExactly("1.234|1", "0.5|2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            integer > menge;pos/12.000;1.1/3.000;1.2
            double > menge;pos/12.000;1.1/3.000;1.2
            double > a~b/1.234~x/2.345~x/2,5~x
            double > a;b/1.234;x/2.345;x/2.5;x
            double > a/1,200/1,500/12,50
            integer > a~b/1.000~x/950~x
            integer > a~b/1.000~x/2.000~x/5.0~x
            """)
    void asksWhereTheEvidenceIsThin(String type, String lines) throws IOException {
        Reading reading = file().of(lines.replace('/', '\n').replace('~', '\t'));
        assertThat(reading.attempt(ReadMode.FAST, type)).isEmpty();
        assertThat(reading.failure(type)).contains("do not settle it", "decimal_mark");
    }

    @Test
    void letsTheRestOfTheFileBackThinEvidence() throws IOException {
        assertThat(file().of("a;b\n1,200;x\n1,500;x\n2,5;x\n")
                        .read(ReadMode.CAREFUL, "double")
                        .rows())
                .containsExactly("1.2|1", "1.5|2", "2.5|3");
        assertThat(file().of("a\tb\n1,200\t0,5\n1,500\t1\n2,5\t1\n")
                        .read(ReadMode.CAREFUL, "double", "double")
                        .rows())
                .containsExactly("1.2|0.5|1", "1.5|1.0|2", "2.5|1.0|3");
        assertThat(file().of("a\tb\n1.234\tx\n2.345\tx\n2.5\tx\n").rows("double"))
                .containsExactly("1.234|1", "2.345|2", "2.5|3");
    }

    @Test
    void doubtsThreeDecimalsInTheIntegerTextOfATypedFile() throws SQLException {
        Reading reading = Reading.parquet(project, "select '1.000'");
        assertThat(reading.attempt(ReadMode.FAST, "integer")).isEmpty();
        assertThat(reading.failure("integer")).contains("decimal_mark");
    }

    @Test
    void followsTheDecimalMarkThatIsGiven() throws IOException {
        assertThat(file().decimalMark(',').of("a;b\n1,234;x\n").rows("double")).containsExactly("1.234|1");
        assertThat(file().decimalMark('.').of("a;b\n1.234;2,5\n").rows("double"))
                .containsExactly("1.234|1");
        assertThat(file().decimalMark(',').of("a\n1.234\n").rows("double")).containsExactly("1234.0|1");
        assertThat(file().decimalMark(',').of("a\n1.5\n").failure("double")).contains("'1.5'", "decimal_mark");
    }

    @Test
    void readsDecimalCommasInOneColumn() throws IOException {
        assertThat(file().of("a\n1,5\n2\n").read(ReadMode.CAREFUL, "double").rows())
                .containsExactly("1.5|1", "2.0|2");
    }

    @Test
    void readsTheSpellingsOfNullAtBothReads() throws IOException {
        assertThat(file().nulls("NA", "-999", "n'@")
                        .of("a,b\n NA ,NA\n-999,n'@\n1,na\n")
                        .rows("integer", "text"))
                .containsExactly("NULL|NULL|1", "NULL|NULL|2", "1|na|3");
    }

    @Test
    void appliesToTheTextOfATypedFileAlone() throws SQLException {
        Reading reading = Reading.parquet(project, "select '1.234,5', 1.234::double, '25/01/2024'");
        assertThat(reading.read(ReadMode.CAREFUL, "double", "double", "date").rows())
                .containsExactly("1234.5|1.234|2024-01-25|1");
    }
}
