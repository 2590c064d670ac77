package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlCommandTest {
    @TempDir
    Path folder;

    private Project built(String backend) throws IOException {
        Project shop = Project.cafe(folder, backend);
        shop.run("build").succeeded();
        return shop;
    }

    @Test
    void needsNoVariableOfASource() throws IOException {
        Project shop = built("sqlite");
        shop.edit(
                "loadstar.yaml", "sources:\n", "sources:\n  app: {jdbc: {url: \"${env:UNSET_APP_URL}\", table: t}}\n");
        assertThat(shop.rows("select name from dim_customer where city = 'Lyon'"))
                .containsExactly("Chloé Martin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void printsEachFormat(String backend) throws IOException {
        Project shop = built(backend);
        String query = """
            -- one row of the star
            select name, customer_key as n, null as absent, '' as blank, 'a,"b"' as odd, 1.5 as half
            from dim_customer where city = 'Lyon';""";
        assertThat(shop.run("sql", query).succeeded().out()).isEqualTo("""
            name          n  absent  blank  odd    half
            ------------  -  ------  -----  -----  ----
            Chloé Martin  3  NULL           a,"b"   1.5
            (1 row)
            """);
        assertThat(shop.run("sql", query, "--format", "csv").out())
                .isEqualTo("name,n,absent,blank,odd,half\nChloé Martin,3,,\"\",\"a,\"\"b\"\"\",1.5\n");
        assertThat(shop.run("sql", query, "--format", "json").out()).isEqualTo("""
            [
            {"name":"Chloé Martin","n":3,"absent":null,"blank":"","odd":"a,\\"b\\"","half":1.5}
            ]
            """);
        String nothing = "select city from dim_customer where 1 = 0";
        assertThat(shop.run("sql", nothing, "--format", "csv").out()).isEqualTo("city\n");
        assertThat(shop.run("sql", nothing, "--format", "json").out()).isEqualTo("[]\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void changesNothing(String backend) throws IOException {
        Project shop = built(backend);
        shop.run("sql", "delete from fact_sale").failed(2, "read-only");
        shop.run("sql", "commit; delete from fact_sale").failed(2, "second statement");
        shop.run("sql", "with t as (select 1) delete from fact_sale returning line")
                .failed(2, "query failed");
        shop.run("sql", "with t as (select 1) delete from fact_sale").failed(2, "query failed");
        shop.run("sql", "select * from fact_sael").failed(2, "fact_sael");
        assertThat(shop.rows("select count(*) from fact_sale")).containsExactly("8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void createsNoWarehouse(String backend) throws IOException {
        Project.cafe(folder, backend).run("sql", "select 1").failed(2, "build");
        assertThat(folder.resolve("warehouse." + backend)).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgres"})
    void theZoneOfTheJvmMovesNoTime(String backend) throws IOException {
        Project shop = built(backend);
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("America/New_York", "Pacific/Apia")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                assertThat(shop.rows("""
                    select date '2011-12-30', date '1582-10-10', timestamp '2024-03-10 02:30:00.25', time '23:59:59',
                      timestamptz '2024-11-03 06:30:00+00', timestamptz '2024-03-10 04:30:00+02'"""))
                        .containsExactly("2011-12-30,1582-10-10,2024-03-10 02:30:00.250000,23:59:59,"
                                + "2024-11-03 06:30:00+00,2024-03-10 02:30:00+00");
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgres"})
    void showsValuesOutsideTheModelsTypes(String backend) throws IOException {
        Project shop = built(backend);
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("170141183460469231731687303715884105727", "170141183460469231731687303715884105727");
        expected.put("cast('NaN' as double precision)", "NaN");
        expected.put("cast(0.1 as real)", "0.1");
        expected.put("interval '3 days'", "3 days");
        expected.put("array[7]", backend.equals("duckdb") ? "[7]" : "{7}");
        expected.put("cast('AB' as bytea)", "\\x4142");
        expected.put("date 'infinity'", "infinity");
        expected.put("timestamp '-infinity'", "-infinity");
        expected.put("timestamptz 'infinity'", "infinity");
        if (backend.equals("duckdb")) {
            shop.run("sql", "select time '24:00:00' as midnight").failed(2, "'midnight'", "Cast it to text");
        } else {
            expected.put("time '24:00:00'", "24:00:00");
        }
        expected.put("cast(null as timestamptz)", "");
        expected.put("cast('00000000-0000-0000-0000-000000000001' as uuid)", "00000000-0000-0000-0000-000000000001");
        Map<String, String> actual = new LinkedHashMap<>();
        expected.keySet()
                .forEach(value -> actual.put(value, shop.rows("select " + value).get(0)));
        assertThat(actual).isEqualTo(expected);
        assertThat(shop.run("sql", "select cast('NaN' as double precision) as a, 1 as a, 2 as a_2", "--format", "json")
                        .out())
                .contains("{\"a\":\"NaN\",\"a_3\":1,\"a_2\":2}");
    }

    @Test
    void readsEachValueOfAnUntypedColumnAsWhatItIs() throws IOException {
        assertThat(built("sqlite").rows("values (1), ('two'), (3.5), (null), (x'00ff'), (9007199254740993), (9e999)"))
                .containsExactly("1", "two", "3.5", "", "\\x00ff", "9007199254740993", "Infinity");
    }

    @Test
    void controlCharactersReachAPipeExactlyAndATerminalEscaped() throws IOException {
        Project shop = built("sqlite");
        String query = "select 'a' || char(27) || '[2J' || char(155) || char(10) as \"b\007\"";
        assertThat(shop.run("sql", query).out()).contains("b\\u0007", "a\\u001b[2J\\u009b\\n");
        assertThat(shop.run("sql", query, "--format", "csv").out()).isEqualTo("b\007\n\"a\033[2J\233\n\"\n");
        for (String format : List.of("table", "csv", "json")) {
            assertThat(Outcome.onTerminal(Map.of("NO_COLOR", "1"), "sql", folder, query, "--format", format)
                            .succeeded()
                            .out())
                    .doesNotContain("\033", "\233", "\007");
        }
    }

    @Test
    void aTableAlignsWideCharactersAndCutsNoLateRow() throws IOException {
        Project shop = built("sqlite");
        assertThat(shop.run("sql", "select '東京' as city, 1 as n union all select 'Lyon', 2")
                        .out())
                .contains("東京  1\nLyon  2\n");
        String query = """
            with recursive t(n) as (select 1 union all select n + 1 from t where n < 3000)
            select n, case n when 3000 then 'much the longest' else 'a' end as word from t""";
        assertThat(shop.run("sql", query).out()).endsWith("3000  much the longest\n(3,000 rows)\n");
    }
}
