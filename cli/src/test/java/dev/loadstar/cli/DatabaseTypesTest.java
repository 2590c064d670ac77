package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each engine's types are staged as, in a JVM whose zone has a gap where the model's has none. */
class DatabaseTypesTest {
    private final TimeZone original = TimeZone.getDefault();

    @TempDir
    Path folder;

    @BeforeEach
    void moveTheJvm() {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    }

    @AfterEach
    void moveItBack() {
        TimeZone.setDefault(original);
    }

    @ParameterizedTest
    @CsvSource({
        "postgres, timestamptz, timestamp, +00",
        "duckdb, timestamptz, timestamp, +00",
        "mysql, timestamp(6), datetime(6), ''"
    })
    void instantsFollowTheModelsClockAndPlainTimestampsStay(String engine, String zoned, String plain, String offset)
            throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        engine.equals("mysql") ? "set time_zone = '+00:00'" : "select 1",
                        "create table t (id int, z " + zoned + " null, p " + plain + ")",
                        """
                insert into t values (1, '2024-03-31 00:59:59.25@', '2024-03-10 02:30:00'),
                  (2, '2024-03-31 01:00:00@', '2024-03-31 02:30:00.000001'), (3, '2024-10-27 00:30:00@', '1582-10-10 00:00:00'),
                  (4, '2024-10-27 01:30:00@', null), (5, null, null)""".replace("@", offset));
        database.build("table: t").succeeded();
        assertThat(database.staged())
                .containsExactly(
                        "1,2024-03-31 01:59:59.250000,2024-03-10 02:30:00",
                        "2,2024-03-31 03:00:00,2024-03-31 02:30:00.000001",
                        "3,2024-10-27 02:30:00,1582-10-10 00:00:00",
                        "4,2024-10-27 02:30:00,",
                        "5,,");
    }

    @Test
    void postgres() throws Exception {
        SourceDatabase database = SourceDatabase.create("postgres", folder)
                .execute(
                        "create type mood as enum ('glad')",
                        "create table t (id serial, n numeric, d numeric(6,2), f real, b bool, u uuid, j jsonb, e mood, a int[], c char(4), m money, t time, x bytea)",
                        "insert into t values (1, 12345678901234567890.125, 1.5, 0.1, true, '00000000-0000-0000-0000-00000000000a', '{\"k\": 1}', 'glad', '{7}', 'ab', 1234.5, '07:05', 'x')");
        database.build("table: t").succeeded();
        assertThat(database.types())
                .isEqualTo(
                        "bigint decimal(38.9) decimal(6.2) double boolean varchar varchar varchar varchar varchar decimal(38.9) time");
        assertThat(database.staged())
                .containsExactly(
                        "1,12345678901234567890.125000000,1.50,0.1,true,00000000-0000-0000-0000-00000000000a,\"{\"\"k\"\": 1}\",glad,{7},ab,1234.500000000,07:05:00");

        database.query("select 0.0000000001::numeric + 0 as n", "columns: {n: 'decimal(38,9)'}")
                .failed(1, "'0.0000000001'", "9 decimal places");
        database.query("select 0.0000000001::numeric + 0 as n", "columns: {n: text}")
                .succeeded();
        assertThat(database.staged()).containsExactly("0.0000000001");
        database.query("select 1 as id, 2 as id, '{\"k\": 1}'::jsonb ? 'k' as has")
                .succeeded();
        assertThat(database.staged()).containsExactly("1,2,true");
        database.query(
                        "select 'NaN'::numeric as n, date '0044-03-15 BC' as d, timestamptz '0044-03-15 BC' as z",
                        "columns: {n: 'decimal(38,9)', d: date, z: timestamp}")
                .failed(1, "column 'n'", "column 'd'", "column 'z'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "duckdb"})
    void infinityAndNanAreBadValues(String engine) throws Exception {
        SourceDatabase.create(engine, folder)
                .execute("select 1")
                .query(
                        "select 'NaN'::float8 as a, 'infinity'::float8 as b, 'infinity'::date as c, '-infinity'::timestamp as d, 'infinity'::timestamptz as e",
                        "columns: {a: double, b: double, c: date, d: timestamp, e: timestamp}")
                .failed(1, "column 'a'", "column 'b'", "column 'c'", "column 'd'", "column 'e'");
    }

    @Test
    void mariaDb() throws Exception {
        SourceDatabase database = SourceDatabase.create("mysql", folder)
                .execute(
                        "set sql_mode = ''",
                        "create table t (i int unsigned, l bigint unsigned, b tinyint(1), o bit(1), m bit(12), y year, f float, d decimal(6,2) unsigned,"
                                + " e enum('glad'), j json, u uuid, s text collate utf8mb4_bin, z date, w datetime, v timestamp null, t time, x blob)",
                        "insert into t values (4294967295, 9223372036854775807, 1, 0, 2049, 2024, 1234.567, 9999.99, 'glad', '[1]',"
                                + " '00000000-0000-1000-8000-00000000000a', '😀', 0, 0, 0, '07:05', 'x')");
        database.build("table: t").succeeded();
        assertThat(database.types())
                .isEqualTo("bigint bigint boolean boolean bigint bigint double decimal(6.2)"
                        + " varchar varchar varchar varchar date timestamp timestamp time");
        assertThat(database.staged())
                .containsExactly(
                        "4294967295,9223372036854775807,true,false,2049,2024,1234.567,9999.99,glad,[1],00000000-0000-1000-8000-00000000000a,😀,,,,07:05:00");

        database.execute(
                "set sql_mode = ''", "update t set l = 18446744073709551615, b = 2, z = '2024-00-15', t = '838:59:59'");
        database.build("table: t", "columns: {l: integer, b: boolean, z: date, t: time}")
                .failed(1, "'18446744073709551615'", "'2' is not a boolean", "'2024-00-15'", "'838:59:59'");
        database.query("select l, b, z, t from t", "columns: {l: 'decimal(20,0)', b: integer, z: text, t: text}")
                .succeeded();
        assertThat(database.staged()).containsExactly("18446744073709551615,2,2024-00-15,838:59:59");
    }

    @Test
    void duckDb() throws Exception {
        SourceDatabase database = SourceDatabase.create("duckdb", folder)
                .execute(
                        "create table t as select 4294967295::uinteger i, 5::hugeint h, 1.5::decimal(6,2) d, 0.1::float f, 'a'::enum('a') e, [7] l,"
                                + " '2024-01-31 07:05:09.123456789'::timestamp_ns n, '00000000-0000-0000-0000-00000000000a'::uuid u, true b, 'x'::blob x");
        database.build("table: t").succeeded();
        assertThat(database.types())
                .isEqualTo("bigint bigint decimal(6.2) double varchar varchar timestamp varchar boolean");
        assertThat(database.staged())
                .containsExactly(
                        "4294967295,5,1.50,0.1,a,[7],2024-01-31 07:05:09.123456,00000000-0000-0000-0000-00000000000a,true");
    }

    @Test
    void sqliteColumnsWithoutATypeAreTextUntilDeclared() throws Exception {
        SourceDatabase database = SourceDatabase.create("sqlite", folder)
                .execute(
                        "create table t (v, d date)",
                        "insert into t values ('007', '31/01/2024'), (9007199254740993, null), (0.5, null)");
        database.build("table: t", "columns: {d: {type: date, format: dd/MM/yyyy}}")
                .succeeded();
        assertThat(database.staged()).containsExactly("0.5,", "007,2024-01-31", "9007199254740993,");
        database.query("select 0.1 + 0.2 as a, 0.1 + 0.2 as b", "columns: {b: 'decimal(4,2)'}")
                .succeeded();
        assertThat(database.staged()).containsExactly("0.30000000000000004,0.30");
        database.query("select 9e999 as a, x'31' as b", "columns: {a: double, b: integer}")
                .failed(1, "column 'a'", "column 'b'");
        database.query("select 1.234 as a union all select 'n/a'", "columns: {a: 'decimal(9,3)'}", "nulls: n/a")
                .succeeded();
        assertThat(database.staged()).first().isEqualTo("1.234");
        assertThat(database.project().rows("select count(*), count(a) from stg_app"))
                .containsExactly("2,1");
        database.query("select x'31' as b", "columns: {b: text}").failed(1, "column 'b' holds the blob x'31'");
    }
}
