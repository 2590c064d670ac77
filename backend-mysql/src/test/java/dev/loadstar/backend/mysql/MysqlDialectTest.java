package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.expression.render.Binding;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlDialectTest {
    private final MysqlDialect dialect = new MysqlDialect();
    private final MysqlExpressions expressions = new MysqlExpressions();
    private final Connection connection;

    MysqlDialectTest() throws SQLException {
        connection = Databases.create(Databases.fresh());
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTC",
                "-03:30",
                "America/New_York",
                "Europe/London",
                "Australia/Lord_Howe",
                "Asia/Kolkata",
                "America/Santiago",
                "Africa/Cairo"
            })
    void readsInstantsAsJavaDoes(String name) throws SQLException {
        ZoneId zone = ZoneId.of(name);
        List<String> texts = new ArrayList<>(List.of(
                "0002-01-01 00:00 +14",
                "2024-01-31T10:30:15.123456789-0530",
                "2024-01-31 10:30-00:45",
                "2024-01-31 10:30",
                "2023-02-29 10:30Z"));
        for (int year : List.of(1800, 1975, 2024, 2031, 9000)) {
            Instant start = LocalDate.of(year, 1, 1).atStartOfDay().toInstant(ZoneOffset.UTC);
            Stream.iterate(
                            zone.getRules().nextTransition(start),
                            Objects::nonNull,
                            last -> zone.getRules().nextTransition(last.getInstant()))
                    .limit(2)
                    .forEach(change -> texts.addAll(List.of(
                            change.getInstant().toString(),
                            change.getInstant().minusMillis(1).toString())));
        }
        for (String text : texts) {
            assertThat(value(expressions.instant(expressions.text(text), zone), Type.TIMESTAMP))
                    .as(text)
                    .isEqualTo(StrictText.instant(text, zone).orElse(null));
        }
    }

    @Test
    void readsATimestampThatTheJvmsZoneSkips() throws SQLException {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            assertThat(value("timestamp '2024-03-10 02:30:00'", Type.TIMESTAMP))
                    .isEqualTo(LocalDateTime.of(2024, 3, 10, 2, 30));
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void doesNotReadALengthOfTimeAsATimeOfDay() {
        assertThatThrownBy(() -> value("time '25:00:00'", Type.TIME)).isInstanceOf(DateTimeException.class);
    }

    @Test
    void aFailureNamesItsCause() {
        assertThatThrownBy(() -> value(expressions.fail("it is too late", Type.DATE), Type.DATE))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(new StatementFailure(new MysqlBackend(), failure))
                                .hasMessage("The cause: it is too late."));
    }

    @Test
    void trimsASetOfCharactersThatPatternsGiveAMeaning() throws SQLException {
        assertThat(value(expressions.trim("']^a-b\\E\n'", "'^\\E]-\n'"), Type.TEXT))
                .isEqualTo("a-b");
    }

    @Test
    void aNamedValueIsEachRowsOwnInAJoinAndAFilter() throws SQLException {
        Statements.execute(
                connection,
                "create table t (s " + dialect.columnType(Type.TEXT) + ")",
                "insert into t values ('a'), ('A'), ('a '), ('null'), (''), (null)");
        String same = expressions.bind(List.of(new Binding("_x", "a.s", Type.TEXT)), "_x");
        assertThat(Statements.texts(connection, "select count(*) from t a join t b on b.s <=> " + same))
                .containsExactly("6");
        assertThat(Statements.texts(connection, "select s from (select s from t) a where " + same + " = 'a'"))
                .containsExactly("a");
        assertThat(Statements.texts(connection, "select count(*) from t a group by " + same))
                .hasSize(6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0.1e0 + 0.2e0; 0.3
            -1234.5e0 * 1.1e0; -1357.95
            999999999999999e0; 999999999999999
            0e0; 0
            1e20; 1e20
            """)
    void writesADoubleThatIsDeclaredExactByFifteenDigits(String number, BigDecimal expected) throws SQLException {
        Sql text = dialect.losslessText(new ResultColumn(Sql.column("q", "x"), Types.DOUBLE, Type.decimal(38, 2)));
        assertThat(new BigDecimal(String.valueOf(value(text + " from (select " + number + " as x) q", Type.TEXT))))
                .isEqualByComparingTo(expected);
    }

    private @Nullable Object value(String sql, Type type) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select " + sql)) {
            row.next();
            return new MysqlCodec(type).read(row, 1);
        }
    }
}
