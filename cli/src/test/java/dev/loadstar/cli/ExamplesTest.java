package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void theShop(String backend) throws IOException {
        Project shop = Project.copy("shop", folder, backend);
        shop.run("build").succeeded();
        assertThat(shop.rows("select * from dim_customer order by 1"))
                .containsExactly(
                        "-1,,(unknown),(unknown)",
                        "1,ada@example.com,Ada Moreno,Porto",
                        "2,ben@example.com,Ben Okafor,Leeds",
                        "3,chloe@example.com,Chloé Martin,Lyon",
                        "4,devi@example.com,Devi Rao,Leeds");
        assertThat(shop.rows("""
            select city, count(*), cast(round(sum(amount) * 100) as integer)
            from fact_sale join dim_customer using (customer_key) group by 1 order by 1""")).containsExactly("Leeds,3,4375", "Lyon,2,5950", "Porto,3,10410");
        assertThat(
                        shop.rows(
                                "select order_id, placed_key, shipped_key, days_to_ship from fact_sale where customer_key = 3 order by 1"))
                .containsExactly("1003,20240128,20240219,22", "1007,20240227,-1,");
    }

    /** The example's own URLs are never asked: its vars point at made-up files of the same shape. */
    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void theTaxiFromADownloadAndALocalFile(String backend) throws IOException, SQLException {
        Project taxi = Project.copy("taxi", folder, backend);
        Files.writeString(folder.resolve("zones.csv"), """
            "LocationID","Borough","Zone","service_zone"
            1,"EWR","Newark Airport","EWR"
            2,"Queens","Jamaica Bay","Boro Zone"
            """);
        byte[] trips = trips();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/trips.parquet", exchange -> {
            exchange.sendResponseHeaders(200, trips.length);
            exchange.getResponseBody().write(trips);
            exchange.close();
        });
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/trips.parquet";
            assertThat(taxi.run("build", "--var", "trips=" + url, "--var", "zones=zones.csv", "--json")
                            .succeeded()
                            .out())
                    .contains(
                            "\"dim_date\":{\"rows\":31,",
                            "\"dim_payment\":{\"rows\":7,",
                            "\"filtered\":{\"in_month\":2,\"ends_after_start\":1,\"fare_not_negative\":1}");
        } finally {
            server.stop(0);
        }
        assertThat(taxi.rows("""
            select date_key, zone, payment_type, total_amount, minutes
            from fact_trip join dim_zone on zone_key = pickup_zone_key join dim_payment using (payment_key) order by 1"""))
                .containsExactly(
                        "20240101,Newark Airport,Credit card,12.35,10.5", "20240131,Jamaica Bay,Flex fare,8.01,2");
    }

    private byte[] trips() throws IOException, SQLException {
        Path file = folder.resolve("made-up.parquet");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                create table trips (tpep_pickup_datetime timestamp, tpep_dropoff_datetime timestamp,
                  "PULocationID" integer, "DOLocationID" integer, payment_type bigint, trip_distance double,
                  fare_amount double, tip_amount double, total_amount double);
                insert into trips values
                  ('2024-01-01 00:00:00', '2024-01-01 00:10:30', 1, 2, 1, 2.5, 10.1, 2.25, 12.35),
                  ('2024-01-31 23:59:59', '2024-02-01 00:01:59', 2, 2, 0, 0.4, 8.005, 0, 8.005),
                  ('2023-12-31 23:59:59', '2024-01-01 00:05:00', 1, 1, 1, 1, 5, 0, 5),
                  ('2024-02-01 00:00:00', '2024-02-01 00:05:00', 1, 1, 1, 1, 5, 0, 5),
                  ('2024-01-10 12:00:00', '2024-01-10 11:00:00', 1, 1, 2, 1, 5, 0, 5),
                  ('2024-01-10 12:00:00', '2024-01-10 12:05:00', 1, 1, 4, 1, -5, 0, -5)""");
            statement.execute("copy trips to '" + file.toString().replace("'", "''") + "'");
        }
        return Files.readAllBytes(file);
    }
}
