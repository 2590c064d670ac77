package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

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

/** A warehouse of format 1, with history and a batch that its sources cannot give again. */
class ReleasedWarehouseTest {
    private static final String VERSIONS =
            "select customer_key, id, city, valid_from from dim_customer where customer_key > 0 order by 1";
    private static final String SALES = "select date_key, customer_key, amount from fact_sale order by 1, 2";

    @Test
    void opensWholeAndGoesOn(@TempDir Path folder) throws IOException, SQLException {
        Project shop = Project.frozen("format1", folder, "sqlite");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("warehouse.sqlite"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(Files.readString(folder.resolve("sqlite.sql")));
        }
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
}
