package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad value in an old row would fail any build that fetched it, so each engine must have run the filter itself. */
class WatermarkFilterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "sqlite, timestamp, '''2025-01-01 08:00:00''', '''2025-03-01 12:00:00.5'''",
        "sqlite, integer, 9, 10",
        "duckdb, timestamptz, '''2025-01-01 08:00:00+00''', '''2025-03-01 12:00:00.5+00'''",
        "duckdb, date, '''2025-01-01''', '''2025-03-01'''",
        "postgres, timestamptz, '''2025-01-01 08:00:00+00''', '''2025-03-01 12:00:00.5+00'''",
        "postgres, timestamp, '''2025-01-01 08:00:00''', '''2025-03-01 12:00:00.5'''",
        "postgres, bigint, 9, 10",
        "mysql, timestamp(6) null, '''2025-01-01 08:00:00''', '''2025-03-01 12:00:00.5'''",
        "mysql, date, '''2025-01-01''', '''2025-03-01'''"
    })
    void theSourceGivesOnlyTiesLaterRowsAndNulls(String engine, String type, String old, String last) throws Exception {
        SourceDatabase database = SourceDatabase.create(engine, folder)
                .execute(
                        "create table orders (id integer, amount varchar(9), changed " + type + ")",
                        "insert into orders values (1, '1', " + old + "), (2, '2', " + last + "), (5, '16', " + old
                                + ")");
        String[] options = {
            "columns: {amount: integer}", "key: id", "incremental: {watermark: changed}", "deletes: follow"
        };
        database.build("table: orders", options).succeeded();

        database.execute(
                "update orders set amount = 'bad' where id = 1",
                "delete from orders where id = 5",
                "insert into orders values (3, '4', " + last + "), (4, '8', null)");
        database.build("table: orders", options).succeeded();

        assertThat(database.project().rows("select count(*), sum(amount) filter (where _until is null) from stg_app"))
                .containsExactly("5,15");
    }
}
