package dev.loadstar.backend.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.testkit.LoaderContract;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqliteLoaderTest extends LoaderContract {
    @Override
    protected Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite::memory:");
    }

    @Override
    protected Loader loader() {
        return new SqliteLoader();
    }

    @Override
    protected String storage(Type type) {
        return switch (type.kind()) {
            case INTEGER, BOOLEAN -> "integer";
            case DECIMAL, DOUBLE -> "real";
            case TEXT, DATE, TIME, TIMESTAMP -> "text";
        };
    }

    @Test
    void refusesADecimalThatItCannotHold() throws SQLException {
        List<String> types = List.of("decimal(30,4)");
        try (Connection connection = open(types)) {
            assertThatThrownBy(() -> load(connection, "a\n1234567890123.45\n12345678901234.56\n", types, ReadMode.FAST))
                    .isInstanceOf(SQLException.class)
                    .hasMessageStartingWith("loadstar:")
                    .hasMessageContainingAll("'c0'", "12345678901234.56", "row 2");
        }
    }

    @Test
    void storesADecimalAsItsNearestDouble() throws IOException, SQLException {
        Random random = new Random(5);
        List<BigDecimal> numbers = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong(1_000_000_000_000_000L), random.nextInt(7)))
                .limit(3000)
                .toList();
        List<String> types = List.of("decimal(30,6)", "double");
        String csv = numbers.stream().map(n -> n + "," + n).collect(Collectors.joining("\n", "a,b\n", ""));
        try (Connection connection = open(types)) {
            load(connection, csv, types, ReadMode.FAST);
            assertThat(select(connection, "count(*) from target where c0 = c1")).containsExactly("3000");
        }
    }

    @Test
    void writesTimestampsInTheirOneForm() throws IOException, SQLException {
        Random random = new Random(4);
        List<String> written = IntStream.range(0, 3000)
                .mapToObj(i -> LocalDateTime.of(1, 1, 1, 0, 0)
                        .plusSeconds(random.nextLong(9990L * 365 * 86_400))
                        .plusNanos(i % 2 * 1000L * random.nextInt(1_000_000)))
                .map(Values::format)
                .toList();
        List<String> types = List.of("timestamp");
        try (Connection connection = open(types)) {
            load(connection, "a\n" + String.join("\n", written), types, ReadMode.CAREFUL);
            assertThat(select(connection, "c0 from target order by _row")).isEqualTo(written);
        }
    }
}
