package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A warehouse of each released format, with history and a batch that its sources cannot give again. */
class ReleasedWarehouseTest {
    private static final String VERSIONS =
            "select customer_key, id, city, valid_from from dim_customer where customer_key > 0 order by 1";
    private static final String SALES = "select date_key, customer_key, amount from fact_sale order by 1, 2";
    private static final String CITIES = "select * from mart_cities order by 1";
    private static final String LARGE = "select * from mart_large order by 1";
    private static final String OBJECTS =
            "select sql from sqlite_schema where tbl_name not like 'loadstar%' order by name";

    @ParameterizedTest
    @ValueSource(strings = {"format1", "format2", "format3"})
    void opensWholeAndGoesOn(String format, @TempDir Path folder) throws IOException, SQLException {
        Project shop = restored(format, folder);
        List<String> versions = shop.rows(VERSIONS);
        List<String> sales = shop.rows(SALES);
        assertThat(versions).hasSize(3);
        assertThat(sales).containsExactly("20240102,1,5.5", "20240102,2,2", "20240106,-1,1", "20240106,3,7.25");

        shop.run("build", "--as-of", "2024-01-06").succeeded();
        assertThat(shop.rows(VERSIONS)).isEqualTo(versions);
        assertThat(shop.rows(SALES)).isEqualTo(sales);

        shop.edit("customers.csv", "c2,Bonn", "c2,Graz\nc3,Lyon");
        shop.run("build", "--as-of", "2024-01-07").succeeded();
        assertThat(shop.rows(VERSIONS))
                .startsWith(versions.toArray(String[]::new))
                .endsWith("4,c2,Graz,2024-01-07 00:00:00", "5,c3,Lyon,0001-01-01 00:00:00");
        assertThat(shop.rows(SALES))
                .containsExactly("20240102,1,5.5", "20240102,2,2", "20240106,3,7.25", "20240106,5,1");
    }

    @Test
    void keepsItsMartsAndFlatViewCurrent(@TempDir Path folder) throws IOException, SQLException {
        Project shop = restored("format2", folder);
        List<String> objects = shop.rows(OBJECTS);
        assertThat(shop.answer("cities")).containsExactly("(unknown),1.00", "Bonn,2.00", "Oslo,5.50", "Rome,7.25");

        // Its receipts still describe the sources, so none needs to be opened.
        shop.run("build", "--staged", "--as-of", "2024-01-05").succeeded();
        shop.run("build", "--as-of", "2024-01-05").succeeded();
        // A mart follows its SQL, which this release writes otherwise, a fact without a key gains _row, and a calendar
        // two columns.
        assertThat(shop.rows("select name from loadstar_steps where run > 2 and read > 0"))
                .containsExactlyInAnyOrder("load fact_sale", "load mart_cities", "load mart_large");
        assertThat(columnsAndKeys(shop.rows(OBJECTS)))
                .containsAll(columnsAndKeys(objects))
                .filteredOn(line -> !columnsAndKeys(objects).contains(line))
                .allMatch(line -> line.matches(".*(_row|week_start|year_quarter).*"));
        assertThat(shop.rows(CITIES)).containsExactly("(unknown),1", "Bonn,2", "Oslo,5.5", "Rome,7.25");
        assertThat(shop.rows(LARGE)).containsExactly("Oslo,5.5", "Rome,7.25");

        Files.writeString(folder.resolve("sales-3.csv"), "customer,sold,amount\nc2,2024-01-07,6.00\n");
        shop.run("build", "--as-of", "2024-01-07").succeeded();
        assertThat(shop.rows(CITIES)).containsExactly("(unknown),1", "Bonn,8", "Oslo,5.5", "Rome,7.25");
        assertThat(shop.rows(LARGE)).containsExactly("Bonn,6", "Oslo,5.5", "Rome,7.25");
        assertThat(shop.rows("select amount from sale_flat where customer_city = 'Bonn' order by 1"))
                .containsExactly("2", "6");
    }

    @Test
    void readsAgainOnlyTheTimesThatWereMisreadAndNamesThoseThatAreGone(@TempDir Path folder)
            throws IOException, SQLException {
        Project times = restored("format2-times", folder);

        assertThat(times.run("build").succeeded().err())
                .contains("in/old.csv cannot be read again", "'events': 1 row that it has since changed or purged");

        assertThat(times.rows(
                        "select \"table\" from loadstar_steps where run = 3 and read > 0 and \"table\" like 'stg%'"))
                .containsExactlyInAnyOrder("stg_hires", "stg_events", "stg_trips");
        assertThat(times.rows("select day from fact_hire order by 1")).containsExactly("1986-08-14", "2085-08-14");
        assertThat(times.rows("select at from fact_event order by id"))
                .containsExactly("2025-07-01 12:00:00", "2025-07-01 09:00:00");
        assertThat(times.rows("select driver_key, minutes from dim_driver where driver_key > 0 order by 1"))
                .containsExactly("1,20", "2,20");
        assertThat(times.rows("select count(*) from dim_trip where trip_key > 0"))
                .containsExactly("2");
        assertThat(times.run("build").succeeded().err()).doesNotContain("warning");

        Files.writeString(folder.resolve("in/old.csv"), "day\n14/08/85\n");
        times.run("build").succeeded();
        assertThat(times.rows("select day from fact_hire order by 1")).containsExactly("1985-08-14", "1986-08-14");
    }

    private static List<String> columnsAndKeys(List<String> definitions) {
        return Lists.map(List.of(String.join("\n", definitions).split("[,\n]", -1)), String::strip);
    }

    private static Project restored(String format, Path folder) throws IOException, SQLException {
        Project shop = Project.frozen(format, folder, "sqlite");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("warehouse.sqlite"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(Files.readString(folder.resolve("sqlite.sql")));
        }
        return shop;
    }
}
