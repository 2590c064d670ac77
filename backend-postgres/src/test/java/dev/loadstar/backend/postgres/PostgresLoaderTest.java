package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.testkit.LoaderContract;
import dev.loadstar.testkit.server.PostgresServer;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresLoaderTest extends LoaderContract {
    @Override
    protected Connection connect() throws SQLException {
        return DriverManager.getConnection(PostgresServer.url());
    }

    @Override
    protected Loader loader() {
        return new PostgresLoader();
    }

    @Override
    protected String storage(Type type) {
        return type.equals(Type.INTEGER) ? "bigint" : type.equals(Type.DOUBLE) ? "double precision" : type.toString();
    }

    @Test
    void encodesDecimalsOfEverySize() throws IOException, SQLException {
        Random random = new Random(3);
        for (int scale : List.of(0, 1, 4, 7, 38)) {
            List<String> numbers = IntStream.range(0, 500)
                    .mapToObj(i -> new BigInteger(i % 90, random).multiply(BigInteger.TEN.pow(i % 11)))
                    .map(digits ->
                            new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale).toPlainString())
                    .toList();
            List<String> types = List.of("decimal(38," + scale + ")");
            try (Connection connection = open(types)) {
                load(connection, "a\n" + String.join("\n", numbers), types, ReadMode.FAST);
                assertThat(select(connection, "cast(c0 as text) from target order by _row"))
                        .isEqualTo(numbers);
            }
        }
    }
}
