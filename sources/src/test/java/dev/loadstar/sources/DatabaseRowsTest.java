package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.source.Origin;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A database's rows on their way through the temporary file and the sort, which the fast and the careful read share. */
class DatabaseRowsTest {
    @TempDir
    Path folder;

    private Reading table(String type, @Nullable Object... values) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("app.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("drop table if exists t");
            statement.execute("create table t (v " + type + ")");
            try (PreparedStatement insert = connection.prepareStatement("insert into t values (?)")) {
                for (Object value : values) {
                    insert.setObject(1, value);
                    insert.executeUpdate();
                }
            }
        }
        return new Reading(
                folder,
                new Origin.Database("jdbc:sqlite:app.db", "t", false, Optional.empty(), Optional.empty()),
                ZoneOffset.UTC,
                false);
    }

    @Test
    void anyTextComesBackAsItWas() throws SQLException {
        List<String> texts = List.of(
                "",
                "\n",
                "\r",
                "\r\nr,1\n",
                " \"a\" ",
                " a ",
                "\"",
                "#",
                ",",
                "\\N",
                "a\\",
                "x".repeat(5 << 20),
                "\uFEFF",
                "😀");
        assertThat(table("text", texts.toArray()).rows("text"))
                .isEqualTo(Lists.generate(texts.size(), i -> texts.get(i) + "|" + (i + 1)));
        assertThat(table("text", null, "", null).rows("text")).containsExactly("|1", "NULL|2", "NULL|3");
        assertThat(table("text").rows("text")).isEmpty();
        assertThat(table("text", "a\0b").failure("text")).contains("holds a NUL character");
    }

    @Test
    void valuesAreSortedAsTheirType() throws SQLException {
        assertThat(table("integer", 10, null, -2, 9).rows("integer")).containsExactly("-2|1", "9|2", "10|3", "NULL|4");
        assertThat(table("real", 1e30, 0.1 + 0.2, -0.0, 1e-7, 12.5).rows("double"))
                .containsExactly("0.0|1", "1.0E-7|2", "0.30000000000000004|3", "12.5|4", "1.0E30|5");
        assertThat(table("decimal(6,2)", 100, 0.1 + 0.2, 19.99).rows("decimal(6,2)"))
                .containsExactly("0.30|1", "19.99|2", "100.00|3");
        assertThat(table("timestamp", "2024-03-01T09:00:00.25", "2024-03-01 10:00", "2024-02-29")
                        .rows("timestamp"))
                .containsExactly("2024-02-29 00:00:00|1", "2024-03-01 09:00:00.250000|2", "2024-03-01 10:00:00|3");
    }

    @Test
    void aCastNeitherRoundsNorGuesses() throws SQLException {
        assertThat(table("integer", 1, 2.5).failure("integer")).contains("'2.5' is not an integer");
        assertThat(table("integer", "0x1F").failure("integer")).contains("is not an integer");
        assertThat(table("decimal(6,2)", 1.005).failure("decimal(6,2)")).contains("more than the 2 decimal places");
        assertThat(table("decimal(6,2)", 10_000).failure("decimal(6,2)")).contains("too large");
        assertThat(table("date", "2024-03-01 10:00:00").failure("date")).contains("has a time of day");
        assertThat(table("date", "2023-02-29").failure("date")).contains("is not a date");
        assertThat(table("timestamp", "infinity").failure("timestamp")).contains("is not a timestamp");
    }
}
