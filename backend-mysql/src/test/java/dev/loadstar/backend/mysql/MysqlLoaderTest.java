package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.LoaderContract;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MysqlLoaderTest extends LoaderContract {
    private static final List<String> TEXT = List.of("text");

    private final Backend backend = new MysqlBackend();

    @Override
    protected Connection connect() throws SQLException {
        return Databases.create(Databases.fresh());
    }

    @Override
    protected Loader loader() {
        return new MysqlLoader();
    }

    @Override
    protected String storage(Type type) {
        return backend.dialect().columnType(type);
    }

    @Override
    protected String asText(String column) {
        return "cast(" + column + " as char)";
    }

    @Override
    protected int longText() {
        return MysqlSession.LONGEST_TEXT;
    }

    @Test
    void keepsWhatTheFormatGivesAMeaning() throws IOException, SQLException {
        List<String> texts = List.of("a\tb", "a\nb\r\n", "\\", "\\N", "NULL", "\\t");
        try (Connection connection = open(TEXT)) {
            load(connection, "a\n\"" + String.join("\"\n\"", texts) + "\"\n", TEXT, ReadMode.CAREFUL);
            assertThat(Statements.texts(connection, "select c0 from target order by _row"))
                    .isEqualTo(texts);
        }
    }

    @Test
    void sortsAndGroupsTheLongestTextsByTheirLastCharacter() throws IOException, SQLException {
        String start = "😀".repeat(MysqlSession.LONGEST_TEXT - 1);
        String csv =
                Stream.of("😂", "😁", "😂", "😀").map(end -> start + end + "\n").reduce("a\n", String::concat);
        try (Connection connection = open(TEXT)) {
            load(connection, csv, TEXT, ReadMode.CAREFUL);
            assertThat(select(connection, "_row from target order by c0, _row")).containsExactly("4", "2", "1", "3");
            assertThat(select(connection, "_row from target order by c0, _row limit 2"))
                    .containsExactly("4", "2");
            assertThat(select(connection, "count(*) from target group by c0 order by c0"))
                    .containsExactly("1", "1", "2");
            assertThat(select(connection, "count(distinct c0) from target")).containsExactly("3");
            assertThat(select(connection, "distinct c0 from target")).hasSize(3);
            assertThat(select(
                            connection, "row_number() over (partition by c0 order by _row) from target order by _row"))
                    .containsExactly("1", "1", "2", "1");
        }
    }

    @Test
    void refusesALongerText() throws SQLException {
        try (Connection connection = open(TEXT)) {
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> load(connection, "a\nx\n" + "x".repeat(65_536), TEXT, ReadMode.FAST))
                    .withMessageContaining("'c0' has a text of more than 65535 characters in row 2")
                    .matches(failure -> backend.classify(failure) == SqlFailure.VALUE);
        }
    }

    @Test
    void failsWhereTheServerOnlyWarns() throws SQLException {
        try (Connection connection = open(TEXT)) {
            Statements.execute(connection, "alter table target modify c0 varchar(2) unique");
            for (String csv : List.of("a\nlong\n", "a\nx\nx\n")) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> load(connection, csv, TEXT, ReadMode.FAST))
                        .matches(failure -> backend.classify(failure) == SqlFailure.VALUE);
            }
        }
    }

    @Test
    void saysHowToTurnLocalLoadsOn() throws SQLException {
        try (Connection connection = open(TEXT)) {
            Statements.execute(connection, "set global local_infile = off");
            try {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> load(connection, "a\nx\n", TEXT, ReadMode.FAST))
                        .matches(failure -> backend.classify(failure) == SqlFailure.ENVIRONMENT)
                        .satisfies(failure -> assertThat(backend.advice(failure).orElseThrow())
                                .contains("SET GLOBAL local_infile = ON"));
            } finally {
                Statements.execute(connection, "set global local_infile = on");
            }
        }
    }
}
