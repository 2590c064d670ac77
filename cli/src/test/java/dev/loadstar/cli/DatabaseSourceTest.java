package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a live database: in order, without changing it, and without giving its password away. */
class DatabaseSourceTest {
    private static final String PASSWORD = "hunter2secret";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres", "mysql"})
    void rowsComeInTheOrderOfTheirValuesAndNothingIsWritten(String engine) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create table order_line (n integer, s varchar(9), secret varchar(9))",
                        "insert into order_line values (10, 'a', 'hidden'), (null, 'a', '1'), (9, '😀', '2'), (9, 'ﬁ', '3'), (9, null, '4'), (9, 'a', '5'), (9, 'B', '6')");
        List<String> rows = List.of("9,B", "9,a", "9,ﬁ", "9,😀", "9,", "10,a", ",a");
        database.build("table: OrderLine", "exclude: secret").succeeded();
        assertThat(database.staged()).isEqualTo(rows);
        database.query("select n, s from order_line order by secret desc; -- all")
                .succeeded();
        assertThat(database.staged()).isEqualTo(rows);

        // Rows that arrive in the order of their first integer are not sorted again.
        database.query("select n, min(s) as s from order_line where n > 0 and s = 'a' group by n order by n")
                .succeeded();
        assertThat(database.staged()).containsExactly("9,a", "10,a");
        database.query("select n, min(s) as s from order_line where n > 0 and s = 'a' group by n order by n desc")
                .succeeded();
        assertThat(database.staged()).containsExactly("9,a", "10,a");

        database.build("table: order_lime").failed(2, "Did you mean 'order_line'?");
        database.query("select nope from order_line").failed(2, "nope");
        for (String write : List.of(
                "delete from order_line returning n",
                "select 1; delete from order_line",
                "select 1 as a) q; commit; delete from order_line; select * from (select 1 as a",
                "with gone as (delete from order_line returning n) select * from gone")) {
            database.query(write).failed(2, "`query`");
        }
        assertThat(database.ask("select count(*) from order_line")).containsExactly("7");

        database.build("table: order_line", "exclude: secret", "columns: {s: integer}", "bad_values: reject")
                .succeeded();
        assertThat(database.project().rows("select * from loadstar_rejects"))
                .hasSize(6)
                .noneMatch(row -> row.contains("hidden"));
    }

    @ParameterizedTest
    @CsvSource({"postgres, nextval('counter')", "mysql, nextval(counter)", "duckdb, nextval('counter')"})
    void aFunctionThatWritesIsRefused(String engine, String call) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder).execute("create sequence counter");
        assertThat(database.query("select " + call + " as n").exit()).isBetween(1, 2);
        assertThat(database.ask("select " + call)).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({"postgres, \"", "duckdb, \"", "mysql, `"})
    void aTableMayBeInAnotherSchemaAndHaveAnyName(String engine, String mark) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create schema sales",
                        "create table sales.@Order @@Line@ as select 7 as @a @@%s b@".replace("@", mark));
        database.build("table: Sales.order_line").succeeded();
        assertThat(database.staged()).containsExactly("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void aMissingFileIsNotCreated(String engine) throws Exception {
        SourceDatabase.create(engine, folder).build("table: t").failed(3, "app.db");
        assertThat(folder.resolve("app.db")).doesNotExist();
    }

    @Test
    void theWarehousesOwnFileIsASourceOnlyInSqlite() throws Exception {
        SourceDatabase.create("duckdb", folder)
                .at("jdbc:duckdb:warehouse.duckdb")
                .query("select 1 as n")
                .failed(2, "both source and warehouse");
        Project project = new Project(folder, List.of("--backend", "sqlite"));
        new SourceDatabase(
                        project,
                        "jdbc:sqlite:file:warehouse.sqlite?mode=ro",
                        "jdbc:sqlite:" + folder.resolve("warehouse.sqlite"))
                .execute("create table t as select 7 as n")
                .build("table: t")
                .succeeded();
        assertThat(project.rows("select n from stg_app")).containsExactly("7");
    }

    @Test
    void neitherASurveyNorAFailedReadAsksTwice() throws Exception {
        SourceDatabase database = SourceDatabase.create("mysql", folder)
                .execute(
                        "create table asked_once as select 'x' as n",
                        "set global log_output = 'table', global general_log = on");
        database.build("table: asked_once", "columns: {n: integer}").failed(1, "'x' is not an integer");
        database.build("table: asked_once", "columns: {n: integer}", "nulls: [x]")
                .succeeded();
        database.execute("set global general_log = off");
        assertThat(database.ask("select argument from mysql.general_log where argument like 'select%asked_once%'"))
                .filteredOn(select -> !select.endsWith("limit 0"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres | select case when n = 900000 then concat(n, 'x')::int else n end as n from generate_series(1, 900000) g(n)
        duckdb   | select case when n = 900000 then concat(n, 'x')::int else n end as n from generate_series(1, 900000) g(n)
        """)
    void aQueryThatFailsLateIsNotTakenForComplete(String engine, String query) throws Exception {
        SourceDatabase.create(engine, folder).execute("select 1").query(query).failed(1, "could not give the query");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres | select generate_series(1, 1000000000) as n | select pid from pg_stat_activity where query like 'select loadstar_source%' and now() - xact_start > '0.3s' | select pg_terminate_backend(%s)
        mysql    | select seq as n from seq_1_to_1000000000 | select id from information_schema.processlist where info like 'select loadstar_source%' and time_ms > 300 | kill connection %s
        """)
    void aLostConnectionStagesNothing(String engine, String endless, String find, String end) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder);
        database.query("select 7 as n").succeeded();
        CompletableFuture<Outcome> build = CompletableFuture.supplyAsync(() -> {
            try {
                return database.query(endless);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        List<String> readers = List.of();
        while (readers.isEmpty() && !build.isDone()) {
            Thread.sleep(50);
            readers = database.ask(find);
        }
        for (String reader : readers) {
            database.execute(end.formatted(reader));
        }
        build.join().failed(3, "broke off");
        assertThat(database.staged()).containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource({"postgresql, loginTimeout=0.3", "mysql, connectTimeout=300"})
    void aServerThatNeverAnswersIsGivenUp(String engine, String timeout) throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            SourceDatabase.create("sqlite", folder)
                    .at("jdbc:" + engine + "://127.0.0.1:" + silent.getLocalPort() + "/app?" + timeout)
                    .build("table: t")
                    .failed(3, "cannot connect");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql"})
    void noPasswordIsShownOrKept(String engine) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create table t as select 7 as n",
                        engine.equals("mysql")
                                ? "grant select on t to reader@localhost identified by '" + PASSWORD + "'"
                                : "create role reader login password '" + PASSWORD + "'; grant select on t to reader");
        String bare = database.url().split("\\?", 2)[0];
        String login = ", user: reader, password: " + PASSWORD;
        List<Outcome> outcomes = List.of(
                database.at(bare).build("table: t" + login).succeeded(),
                database.at(bare + "?user=reader&password=" + PASSWORD)
                        .build("table: t")
                        .succeeded(),
                database.at(bare).build("table: nope" + login).failed(2, "no table"),
                database.at(bare).build("table: t" + login + "x").failed(3, "cannot connect"),
                database.at(bare + "?user=reader&password=x" + PASSWORD)
                        .build("table: t")
                        .failed(3, "cannot connect"),
                database.at(bare.replace("//", "//reader:" + PASSWORD + "@"))
                        .build("table: t")
                        .failed(2, "`password`"),
                database.at(bare.replace("127.0.0.1:", "127.0.0.1:x") + "?password=" + PASSWORD)
                        .build("table: t"),
                database.at("jdbc:other:thin:reader/" + PASSWORD + "@app")
                        .build("table: t")
                        .failed(2, "drivers"));
        assertThat(outcomes.toString()).doesNotContain(PASSWORD);
        for (String table : database.project().rows("select table_name from information_schema.tables")) {
            assertThat(database.project().rows("from \"" + table + "\"").toString())
                    .doesNotContain(PASSWORD);
        }
    }

    @ParameterizedTest
    @CsvSource({"sqlite, 9e999", "duckdb, '''Infinity'''", "postgres, '''Infinity'''"})
    void nullsApplyToEveryType(String engine, String infinity) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create table t (n integer, d numeric(6,2), x double precision, e date)",
                        "insert into t values (-999, -999, " + infinity + ", '9999-12-31'), (1, 2, -999, 'infinity')");
        database.build("table: t", "columns: {x: double, e: date}", "nulls: ['-999', infinity, '9999-12-31']")
                .succeeded();
        assertThat(database.staged()).containsExactly("1,2.00,,", ",,,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        postgres | numeric  | 1 / 3.0                       | decimal(38,9)
        postgres | date     | 'infinity'                    | date
        duckdb   | date     | 'infinity'                    | date
        sqlite   | datetime | 1706684709                    | timestamp
        sqlite   | ``       | x'31'                         | text
        sqlite   | text     | cast(x'4DFC6C6C6572' as text) | text
        """)
    void aBadValueCostsNothingUntilItsColumnIsUsed(String engine, String declared, String value, String type)
            throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create table t (n integer, v " + declared + ")",
                        "insert into t values (1, " + value + "), (2, " + value + "), (3, null)");
        assertThat(database.build("table: t").succeeded().toString())
                .containsOnlyOnce("column 'v' has 2 values that the type " + type + " cannot hold");
        assertThat(database.staged()).containsExactly("1,", "2,", "3,");
        database.build("table: t", "columns: {v: '" + type + "'}").failed(1, "column 'v'");
    }

    @Test
    void sqliteTextMustBeUtf8() throws Exception {
        SourceDatabase database = SourceDatabase.create("sqlite", folder)
                .execute(
                        "create table t (s text)",
                        "insert into t values (cast(x'4DFC6C6C6572' as text)), (char(65533))");
        assertThat(database.build("table: t", "columns: {s: text}")
                        .failed(1, "is not UTF-8 text")
                        .toString())
                .contains("x'4dfc6c6c6572'", "Mend the data")
                .doesNotContain("Mend the file");
        database.build("table: t", "columns: {s: text}", "bad_values: reject").succeeded();
        assertThat(database.staged()).containsExactly("\uFFFD");
    }

    @Test
    void aReplacementCharacterInUtf16IsText() throws Exception {
        SourceDatabase database = SourceDatabase.create("sqlite", folder)
                .execute("pragma encoding = 'UTF-16le'", "create table t as select char(97, 65533) as s");
        database.build("table: t", "columns: {s: text}").succeeded();
        assertThat(database.staged()).containsExactly("a\uFFFD");
    }

    @Test
    void otherDriversComeFromTheProject() throws Exception {
        Path drivers = Files.createDirectory(folder.resolve("drivers"));
        SourceDatabase database = new SourceDatabase(
                new Project(folder, List.of("--backend", "duckdb")), "jdbc:h2:" + folder.resolve("app"), "");
        String query = "select 7 as n, 1.50 as d, timestamp '2024-03-10 02:30:00' as p,"
                + " timestamp with time zone '2024-03-31 01:00:00Z' as z, date '2024-01-31' as e, true as b";
        database.query(query).failed(2, "no driver takes jdbc:h2");
        Files.copy(Path.of("target/drivers/h2.jar"), drivers.resolve("h2.jar"));
        database.query(query).succeeded();
        assertThat(database.staged()).containsExactly("7,1.50,2024-03-10 02:30:00,2024-03-31 03:00:00,2024-01-31,true");
    }
}
