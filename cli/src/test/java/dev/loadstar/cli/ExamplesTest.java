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
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    @TempDir
    Path folder;

    /** The expected values, here and for recruiting, were tallied from the data files without loadstar. */
    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void theShop(String backend) throws IOException {
        Project shop = Project.copy("shop", folder, backend);
        Outcome built = shop.run("build", "--json").succeeded();
        assertThat(built.err()).doesNotContain("warning");
        assertThat(built.out())
                .contains("\"fact_sale\":{\"rows\":51,\"read\":53,", "\"fact_fulfilment\":{\"rows\":24,\"read\":69,");
        assertThat(shop.rows("""
            select customer_key, email, city, valid_to from dim_customer where email < 'c' order by 1"""))
                .containsExactly(
                        "1,ada@example.com,Porto,9999-12-31 00:00:00",
                        "2,ben@example.com,Leeds,2024-01-29 12:00:00",
                        "3,ben@example.com,York,9999-12-31 00:00:00");
        assertThat(shop.rows("""
            select city, count(*), cast(round(sum(amount) * 100) as integer)
            from fact_sale join dim_customer using (customer_key) group by 1 order by 1"""))
                .containsExactly("Leeds,9,11715", "Lyon,21,44935", "Malmö,7,20650", "Porto,12,23675", "York,2,3360");
        assertThat(shop.rows("""
            select name, country, sum(quantity)
            from fact_sale join dim_merchant using (merchant_key) group by 1, 2 order by 3 desc limit 4"""))
                .containsExactly("Alder Roasters,PT,41", "Blue Kettle,GB,25", "Fjord Paper,SE,14", "Elm Bakery,FR,13");
        assertThat(shop.rows("select count(hours_to_deliver), sum(hours_to_deliver) from fact_fulfilment"))
                .containsExactly("22,2179");
        assertThat(shop.rows("""
            select order_id, placed_key, shipped_key, delivered_key, hours_to_ship, hours_to_deliver
            from fact_fulfilment where is_late or delivered_key = -1 order by 1"""))
                .containsExactly(
                        "1003,20240119,20240210,20240212,525,576",
                        "1023,20240227,20240229,-1,34,",
                        "1024,20240229,-1,-1,,");
        theShopsSales(shop);
        theShopsCustomers(shop);
    }

    private static void theShopsSales(Project shop) {
        assertThat(shop.answer("headline")).containsExactly("1043.35,24,6," + 1043.35 / 24);
        assertThat(shop.answer("top_merchants"))
                .containsExactly(
                        "Alder Roasters,41",
                        "Blue Kettle,25",
                        "Fjord Paper,14",
                        "Elm Bakery,13",
                        "Dune Ceramics,9",
                        "Harbour Cocoa,6",
                        "Lark Syrups,4",
                        "Copper Works,2",
                        "Ivy Linen,2",
                        "Grove Honey,1");
        assertThat(shop.answer("revenue_by_category"))
                .containsExactly("Coffee,462.70", "Tableware,190.00", "Tea,142.15", "Food,125.60", "Equipment,122.90");
        assertThat(shop.answer("daily_revenue"))
                .hasSize(24)
                .startsWith("2024-01-15,71.80")
                .endsWith("2024-02-29,19.60");
        assertThat(shop.answer("top_items")).hasSize(20).startsWith("Alder Roasters,Espresso beans,21,262.50");
        assertThat(shop.answer("top_items", "--where", "merchant.name = 'Blue Kettle'"))
                .containsExactly(
                        "Blue Kettle,\"Green tea, loose\",13,81.25",
                        "Blue Kettle,Breakfast tea,9,44.10",
                        "Blue Kettle,Chai,3,16.80");
    }

    private static void theShopsCustomers(Project shop) {
        assertThat(shop.answer("time_to_fulfil")).containsExactly(1235.0 / 23 + "," + 2179.0 / 22 + "," + 1.0 / 23);
        assertThat(shop.answer("cities"))
                .containsExactly(
                        "Leeds,117.15,4,29.2875,81.5",
                        "Lyon,449.35,10," + 449.35 / 10 + ",131.33333333333334",
                        "Malmö,206.50,4,51.625,76.66666666666667",
                        "Porto,236.75,5,47.35,75",
                        "York,33.60,1,33.6,66");
        assertThat(shop.answer("bought_together"))
                .containsExactly(
                        "Espresso beans,Paper filters,Ada Moreno,3",
                        "Espresso beans,Paper filters,Ben Okafor,1",
                        "Espresso beans,Paper filters,Chloé Martin,1",
                        "Espresso beans,Paper filters,Farah Haddad,1",
                        "Almond biscuits,\"Green tea, loose\",Ada Moreno,1",
                        "Almond biscuits,\"Green tea, loose\",Ben Okafor,1",
                        "Almond biscuits,\"Green tea, loose\",Chloé Martin,2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void theShopsSnapshotFillsInWhenAnOrderShips(String backend) throws IOException {
        Project shop = Project.copy("shop", folder, backend);
        shop.run("build").succeeded();
        shop.edit("data/ordering/order_events.csv", "1024,placed,", "1024,shipped,2024-03-01 08:00:00\n1024,placed,");
        shop.run("build").succeeded();
        assertThat(shop.rows("select shipped_key, hours_to_ship from fact_fulfilment where order_id = 1024"))
                .containsExactly("20240301,18");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void recruiting(String backend) throws IOException {
        Project chain = Project.copy("recruiting", folder, backend);
        assertThat(chain.run("build", "--json").succeeded().out())
                .contains("\"fact_hiring\":{\"rows\":129,\"read\":155,", "\"merged\":26,");
        assertThat(funnel(chain, "channel", "code"))
                .containsExactly("board,31,8,13", "referral,18,11,4", "site,27,4,16", "walk_in,14,0,9");
        assertThat(funnel(chain, "store", "region, brand"))
                .containsExactly(
                        "North,Ember Grill,21,6,9",
                        "North,Noodle Yard,35,10,15",
                        "South,Ember Grill,20,6,7",
                        "South,Noodle Yard,14,1,11");
        assertThat(funnel(chain, "hour", "hour"))
                .containsExactly(
                        "9,8,0,0",
                        "10,18,6,12",
                        "11,0,7,13",
                        "12,21,0,0",
                        "13,6,0,0",
                        "15,9,10,17",
                        "18,3,0,0",
                        "19,16,0,0",
                        "20,9,0,0");
        assertThat(chain.rows("""
            select date_key, hour_key, title, applicants, hires, rejections
            from fact_hiring join dim_position using (position_key) where applicants > 2""")).containsExactly("20240306,10,Shift leader,9,0,1");
        assertThat(chain.answer("headline")).containsExactly("90,23,42," + 23.0 / 90);
        assertThat(chain.answer("funnel_by_channel"))
                .containsExactly("Job board,31,8,13", "Careers site,27,4,16", "Referral,18,11,4", "Walk-in,14,0,9");
        assertThat(chain.answer("funnel_by_hour")).isEqualTo(funnel(chain, "hour", "hour"));
        assertThat(chain.answer("daily_applicants")).hasSize(8).startsWith("2024-03-04,18,0");
        assertThat(chain.answer("funnel"))
                .hasSize(33)
                .startsWith("Careers site,9,3,0,0", "Careers site,10,4,1,2")
                .contains("Job board,10,10,1,5", "Referral,15,3,5,1")
                .endsWith("Walk-in,19,2,0,0", "Walk-in,20,2,0,0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void recruitingTakesLateEventsAndKeepsPurgedOnes(String backend) throws IOException {
        Project chain = Project.copy("recruiting", folder, backend);
        chain.run("build").succeeded();
        Files.writeString(folder.resolve("data/events.csv"), """
            id,application_id,event,happened_at
            155,75,rejected,2024-03-11 15:12:00
            156,90,hired,2024-03-11 15:00:00
            157,89,hired,2024-03-12 09:30:00
            """);
        chain.run("build").succeeded();
        assertThat(chain.rows("select sum(applicants), sum(hires), sum(rejections) from fact_hiring"))
                .containsExactly("90,25,42");
        assertThat(chain.rows("select source, last_update_time from loadstar_watermarks"))
                .containsExactly("events,2024-03-12 09:30:00");
    }

    private static List<String> funnel(Project chain, String dimension, String columns) {
        return chain.rows("""
            select %2$s, sum(applicants), sum(hires), sum(rejections)
            from fact_hiring join dim_%1$s using (%1$s_key) group by %2$s order by %2$s""".formatted(dimension, columns));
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
                        "20240101,Newark Airport,Credit card,12.35,10.5",
                        "20240106,Jamaica Bay,Cash,20.25,30",
                        "20240107,Jamaica Bay,Cash,10.25,15",
                        "20240131,Jamaica Bay,Flex fare,8.01,2");
        assertThat(taxi.answer("boroughs"))
                .containsExactly("EWR,false,1,10.1,10.5", "Queens,false,1,8.01,2", "Queens,true,2,15.25,22.5");
        assertThat(taxi.answer("headline")).containsExactly("4,50.86," + 48.61 / 4 + "," + 2.25 / 10.1);
        assertThat(taxi.answer("busiest_zones")).containsExactly("Jamaica Bay,3", "Newark Airport,1");
        assertThat(taxi.answer("daily_trips"))
                .containsExactly("2024-01-01,1", "2024-01-06,1", "2024-01-07,1", "2024-01-31,1");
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
                  ('2024-01-06 10:00:00', '2024-01-06 10:30:00', 2, 1, 2, 9, 20.25, 0, 20.25),
                  ('2024-01-07 10:00:00', '2024-01-07 10:15:00', 2, 1, 2, 4, 10.25, 0, 10.25),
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
