package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class PostgresServerTest {
    @Test
    void ordersTextAsMostServersDo() throws SQLException {
        try (Connection connection = DriverManager.getConnection(PostgresServer.url());
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select 'a' < 'B'")) {
            assertThat(row.next() && row.getBoolean(1)).isTrue();
        }
    }
}
