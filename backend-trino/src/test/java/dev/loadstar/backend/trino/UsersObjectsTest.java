package dev.loadstar.backend.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
@Tag("exhaustive")
class UsersObjectsTest {
    private static final String MODEL = """
            name: shop
            sources:
              items: {path: items.csv, columns: {size: integer}}
            dimensions:
              item: {from: items, key: sku, columns: {sku: sku, %s}}
            """;

    @Test
    void aLayoutAndAViewOutlastNewRowsAndNewColumns(@TempDir Path project) throws Exception {
        Target target = Target.fresh(new TrinoBackend(), project, Optional.of(ProvidedServer.TRINO.url()));
        Files.writeString(project.resolve("loadstar.yaml"), MODEL.formatted("label: label, size: size"));
        Files.writeString(project.resolve("items.csv"), "sku,label,size\nm,Mug,3\n");
        Files.writeString(Files.createDirectory(project.resolve("migrations")).resolve("V1__extras.sql"), """
                alter table dim_item set properties
                  partitioning = array['bucket(size, 4)', 'label'], sorted_by = array['sku desc'], format = 'ORC';
                comment on table dim_item is 'What''s sold; all of it';
                comment on column dim_item.label is 'As printed';
                create view sizes comment 'By label' security invoker as select label, size from dim_item where item_key > 0;
                comment on column sizes.size is 'In litres';
                """);
        target.loadstar().build();

        Files.writeString(project.resolve("items.csv"), "sku,label,size\nm,Cup,3\n");
        target.loadstar().build();
        assertThat(first(target, "show create table dim_item"))
                .contains("ARRAY['bucket(size, 4)','label']", "label varchar COMMENT 'As printed'");

        Files.writeString(
                project.resolve("loadstar.yaml"),
                MODEL.formatted("title: {value: label, renamed_from: label}, size: size * 1e0"));
        target.loadstar().build();
        assertThat(first(target, "show create table dim_item"))
                .contains(
                        "partitioning = ARRAY['title']",
                        "sku DESC",
                        "format = 'ORC'",
                        "COMMENT 'What''s sold; all of it'",
                        "title varchar COMMENT 'As printed'");
        assertThat(first(target, "show create view sizes")).contains("COMMENT 'By label' SECURITY INVOKER");
        assertThat(first(target, "select label || ' ' || typeof(size) from sizes"))
                .isEqualTo("Cup double");
        assertThat(first(
                        target,
                        "select comment from information_schema.columns where table_schema = current_schema"
                                + " and table_name = 'sizes' and column_name = 'size'"))
                .isEqualTo("In litres");
    }

    private static String first(Target target, String query) throws SQLException {
        try (Connection connection = target.warehouse().connect(Warehouse.Access.READ)) {
            return Statements.texts(connection, query).get(0);
        }
    }
}
