package dev.loadstar.internal.stage.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.source.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceLocationTest {
    @TempDir
    Path project;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/shop?user=a@b&password=hush&ssl=true | db/shop
            jdbc:postgresql://db:5433/shop?currentSchema=test&password=hush | db:5433/shop currentSchema=test
            jdbc:sqlserver://db;user=a;password=hush;databaseName=shop | db databaseName=shop
            jdbc:oracle:thin:ann/hush@//db:1521/shop | db:1521/shop
            jdbc:db2://db/shop:user=ann;password=hush; | db/shop:
            """)
    void aDatabaseIsNamedWithoutCredentials(String url, String name) {
        assertThat(place(url, "select 1", true).names()).containsExactly(name);
    }

    @Test
    void aFileIsOnePlaceUnderAnySpellingAndEachTableAnother() throws IOException {
        Path file = Files.createFile(project.resolve("app.db"));
        List<String> staged = place("jdbc:sqlite:app.db", "orders", false).names();
        assertThat(place("jdbc:sqlite:" + file.toUri() + "?mode=ro", "Orders", false)
                        .differsFrom(staged))
                .isFalse();
        assertThat(place("jdbc:sqlite:app.db", "orders_test", false).differsFrom(staged))
                .isTrue();
    }

    @Test
    void anAddressIsItsHost() {
        Origin origin = new Origin.Remote(List.of("https://ann:hush@Files.example:8443/a.csv?token=hush"));
        assertThat(SourceLocation.of(origin, project).names()).containsExactly("the host files.example:8443");
    }

    private SourceLocation place(String url, String relation, boolean isQuery) {
        return SourceLocation.of(
                new Origin.Database(url, relation, isQuery, Optional.empty(), Optional.empty()), project);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres://ann:hush;db=hush@db:5432/shop?sslmode=require | jdbc:postgresql://db/shop?user=bob
        postgresql://ann:hush@[::1]:5433/shop?schema=test        | jdbc:postgresql://[::1]:5433/shop?currentSchema=test
        mysql://ann:hu@sh@db/shop?ssl-mode=REQUIRED              | jdbc:mariadb://db:3306/shop?ssl-mode=REQUIRED&password=hush
        """)
    void aServerIsOnePlaceUnderEitherSpelling(String uri, String jdbc) {
        SourceLocation place = place(uri, "orders", false);
        assertThat(place.differsFrom(place(jdbc, "orders", false).names())).isFalse();
        assertThat(place.differsFrom(
                        place(jdbc.replace("shop", "test"), "orders", false).names()))
                .isTrue();
        assertThat(place.names().toString()).doesNotContain("ann", "hu");
    }
}
