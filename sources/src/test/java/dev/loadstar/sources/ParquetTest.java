package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest {
    @TempDir
    Path project;

    private Reading value(String sql) throws SQLException {
        return Reading.parquet(project, "select " + sql + " as a").in("America/New_York");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -999; integer; -999; NULL
            -999; text; -999; NULL
            -999::double; double; -999; NULL
            -999::decimal(6,2); decimal(6,2); -999; NULL
            -999.5::double; double; -999; -999.5
            '-999.0'; text; -999; -999.0
            'nan'::double; double; NaN; NULL
            'inf'::float; decimal(6,2); infinity; NULL
            date 'infinity'; date; infinity; NULL
            timestamptz 'infinity'; timestamp; infinity; NULL
            timestamp '-infinity'; timestamp; -infinity; NULL
            timestamptz '-infinity'; timestamp; -infinity; NULL
            date '9999-12-31'; date; 9999-12-31; NULL
            """)
    void nullsApplyToEveryType(String sql, String type, String spelling, String expected) throws SQLException {
        ReadOptions options = new ReadOptions(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(spelling),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                LayoutOptions.NONE);
        Reading reading = value(sql).with(options, List.of(), false);
        Reading.Result careful = reading.read(ReadMode.CAREFUL, type);
        assertThat(careful.rows()).containsExactly(expected + "|1");
        assertThat(reading.attempt(ReadMode.FAST, type)).isIn(Optional.empty(), Optional.of(careful));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            7::utinyint; integer; integer; 7
            7; integer; decimal(3,1); 7.0
            7; integer; text; 7
            9007199254740993; integer; double; 9.007199254740992E15
            0.1::float; double; double; 0.1
            19.99::float; double; decimal(6,2); 19.99
            0.1::double + 0.2::double; double; decimal(6,2); 0.30
            6::double; double; integer; 6
            null::double; double; integer; NULL
            12.50::decimal(4,2); decimal(4,2); decimal(3,1); 12.5
            12.50::decimal(30,2); decimal(30,2); double; 12.5
            ' '; text; text; ` `
            ' 12 '; text; integer; 12
            true; boolean; text; true
            1e20::double; double; text; 100000000000000000000
            0.5::decimal(2,2); decimal(2,2); text; 0.50
            date '0001-01-01'; date; timestamp; 0001-01-01 00:00:00
            date '9999-12-31'; date; date; 9999-12-31
            timestamp '2024-01-31'; timestamp; date; 2024-01-31
            timestamp '9999-12-31 23:59:59.999999'; timestamp; timestamp; 9999-12-31 23:59:59.999999
            timestamp '2024-01-31 10:00:00.5'; timestamp; text; 2024-01-31 10:00:00.500000
            timestamp_ns '1969-12-31 23:59:59.9999996'; timestamp; timestamp; 1969-12-31 23:59:59.999999
            timestamptz '2024-03-10 06:59:59Z'; timestamp; timestamp; 2024-03-10 01:59:59
            timestamptz '2024-03-10 07:00:00Z'; timestamp; timestamp; 2024-03-10 03:00:00
            timestamptz '2024-01-31 05:00:00Z'; timestamp; date; 2024-01-31
            null::timestamptz; timestamp; timestamp; NULL
            time '10:00:00.25'; time; time; 10:00:00.250000
            '23:59:59.9999996'::time_ns; time; time; 23:59:59.999999
            20240131; integer; date=yyyyMMdd; 2024-01-31
            uuid '00000000-0000-0000-0000-00000000000a'; text; text; 00000000-0000-0000-0000-00000000000a
            """)
    void convertsAtBothReads(String sql, String own, String declared, String expected) throws SQLException {
        Reading reading = value(sql);
        assertThat(reading.fields())
                .containsExactly(Field.of("a", Type.parse(own).orElseThrow()));
        assertThat(reading.rows(declared)).containsExactly(expected + "|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            2.6::double; integer
            1.005::double; decimal(6,2)
            1e-30::double; decimal(6,2)
            'nan'::double; double
            '-inf'::float; decimal(6,2)
            1.25::decimal(4,2); decimal(4,1)
            2.5::decimal(4,1); integer
            1000; decimal(4,2)
            18446744073709551615::ubigint; integer
            date 'infinity'; date
            date '10000-01-01'; date
            timestamp '0001-01-01' - interval 1 day; timestamp
            timestamptz 'infinity'; timestamp
            timestamp '2024-01-31 10:00:00'; date
            time '24:00:00'; time
            'a' || chr(0); text
            2; boolean
            date '2024-01-31'; integer
            """)
    void namesBadValues(String sql, String declared) throws SQLException {
        assertThat(value(sql).failure(declared)).contains("t.parquet", "row 1, column 'a'");
    }

    @Test
    void readsRareValuesCarefully() throws SQLException {
        assertThat(value("1234567890123456::double")
                        .read(ReadMode.CAREFUL, "integer")
                        .rows())
                .containsExactly("1234567890123456|1");
        assertThat(value("timestamptz '2100-07-01 12:00:00Z'")
                        .read(ReadMode.CAREFUL, "timestamp")
                        .rows())
                .containsExactly("2100-07-01 08:00:00|1");
    }

    @Test
    void bothReadsAgreeOnNoisyDoublesAndOnClockChanges() throws SQLException {
        Reading reading = Reading.parquet(project, """
                select (hash(i) % 10000000)::double * 0.01::double * 3, to_timestamp(i * 86413), (i * 0.37)::float
                from range(20000) as numbers(i)""");
        assertThat(reading.in("Australia/Lord_Howe").rows("decimal(12,2)", "timestamp", "double"))
                .hasSize(20_000);
    }

    @Test
    void describesWhatCannotBeStaged() throws SQLException {
        Reading reading = Reading.parquet(
                project, "select 1 as file_row_number, [1] as l, {'x': {'y': 1}} as s, 'a'::blob as b, null as n");
        assertThat(reading.fields())
                .extracting(field -> field.name() + " " + field.type().isPresent() + " "
                        + field.obstacle().orElse("-"))
                .containsExactly(
                        "file_row_number true -",
                        "l false it is a list",
                        "s_x_y true -",
                        "b false it is binary; if it holds UTF-8, declare it as `text` under `columns`",
                        "n false -");
        assertThat(reading.rows("integer")).containsExactly("1|1");
    }

    @Test
    void flattensStructs() throws SQLException {
        Reading reading = Reading.parquet(project, """
                from (values ({'city': 'Oslo', 'at': {'x': 1.5, 'y': 2}}, 1), (null, 2)) as t(address, id)""");
        assertThat(reading.fields())
                .extracting(Field::name)
                .containsExactly("address_city", "address_at_x", "address_at_y", "id");
        assertThat(reading.fields().get(1).parents()).containsExactly("address", "address_at");
        assertThat(reading.rows("text", "decimal(2,1)", "integer", "integer"))
                .containsExactly("Oslo|1.5|2|1|1", "NULL|NULL|NULL|2|2");
    }

    @Test
    void readsDeclaredBinaryIfItIsText() throws SQLException {
        Reading.parquet(project, "select encode('blå') as a, '\\xFF'::blob as b");
        Modelled file = new Modelled(project, "t.parquet").declaring("a", "b");
        assertThat(file.rows("a text")).containsExactly("blå");
        assertThat(file.fields().get(1).obstacle()).contains("it is binary, and not UTF-8");
    }

    @Test
    void namesADamagedFile() throws IOException {
        Files.writeString(project.resolve("t.parquet"), "a,b\n1,2\n3,4\n5,6\n");
        assertThat(Reading.of(project, "t.parquet").failure("text")).contains("t.parquet", "`format`");
    }
}
