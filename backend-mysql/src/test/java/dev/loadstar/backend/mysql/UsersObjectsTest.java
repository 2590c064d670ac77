package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users can put on a table in this engine alone, through both kinds of switch. */
class UsersObjectsTest {
    private static final String COLUMNS = "sku: sku, label: label";
    private static final String RENAMED = "sku: sku, title: {value: label, renamed_from: label}";

    @TempDir
    Path project;

    private Target target;

    @BeforeEach
    void buildAStar() throws IOException {
        target = Target.fresh(new MysqlBackend(), project, Optional.of(Databases.server()));
        Files.createDirectory(project.resolve("migrations"));
        model(COLUMNS);
        write("items.csv", "sku,label\nm,Mug\np,Pen\n");
        build();
    }

    @Test
    void aTriggerSeesOnlyChangesAndOutlastsAMigration() throws Exception {
        write("migrations/V1__audit.sql", """
                create table audit (label text);
                delimiter //
                create trigger noted after update on dim_item for each row
                begin
                  insert into audit values (concat(old.label, '>', new.label));
                end//
                delimiter ;
                create trigger lost after delete on dim_item for each row insert into audit values ('deleted');
                """);
        build();
        write("items.csv", "sku,label\nm,Cup\np,Pen\n");
        build();
        assertThat(texts("select label from audit")).containsExactly("Mug>Cup");

        model(RENAMED);
        build();
        write("items.csv", "sku,label\nm,Cup\np,Quill\n");
        build();
        assertThat(texts("select label from audit")).containsExactly("Mug>Cup", "Pen>Quill");

        model("sku: sku");
        refusesLoss("The trigger noted cannot be kept");
        assertThat(texts("select title from dim_item where sku = 'p'")).containsExactly("Quill");
    }

    @Test
    void aForeignKeyNeitherCascadesNorIsLost() throws Exception {
        write("migrations/V1__notes.sql", """
                create table notes (item bigint, constraint of_item foreign key (item) references dim_item (item_key) on delete cascade);
                insert into notes values (2);
                """);
        build();
        write("items.csv", "sku,label\nm,Cup\np,Pen\n");
        build();
        model(RENAMED);
        build();
        assertThat(texts("select item from notes")).containsExactly("2");
        assertThat(texts("select concat(referenced_table_name, ' ', delete_rule) from"
                        + " information_schema.referential_constraints where constraint_schema = database()"))
                .containsExactly("dim_item CASCADE");
        assertThat(texts("show tables")).noneMatch(name -> name.startsWith("loadstar_next_"));

        write("items.csv", "sku,label\na,Axe\nm,Cup\np,Pen\n");
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build(BuildOptions.DEFAULT.withRebuild(true)))
                .withMessageContainingAll("The foreign key of_item of notes cannot be kept", "1 row of notes");
        write(
                "loadstar.yaml",
                Files.readString(project.resolve("loadstar.yaml")).replace("  item:", "  thing:"));
        refusesLoss("foreign key of_item of notes");
        assertThat(texts("select sku from notes join dim_item on item_key = item"))
                .containsExactly("p");
    }

    @Test
    void indexesCommentsAndAViewsOptionsOutlastAMigration() throws Exception {
        write("migrations/V1__extras.sql", """
                create index by_label on dim_item (label(20));
                create index spare on dim_item (sku(5));
                drop index spare on dim_item;
                alter table dim_item comment 'What''s sold', modify label longtext comment 'As printed';
                create sql security invoker view Labels (shown) as select label from dim_item where sku = 'm';
                """);
        build();
        model(RENAMED);
        build();
        assertThat(texts("show create table dim_item", 1).get(0))
                .containsPattern("\"title\" .*COMMENT 'As printed'")
                .contains("KEY \"by_label\" (\"title\"(20))", "COMMENT='What''s sold'")
                .doesNotContain("spare");
        assertThat(texts("show create view Labels", 1).get(0)).contains("SQL SECURITY INVOKER");
        assertThat(texts("select shown from Labels")).containsExactly("Mug");
    }

    @Test
    void aViewInAnotherDatabaseStopsAChangeThatWouldBreakIt() throws Exception {
        try (Connection other = Databases.create(Databases.fresh())) {
            Statements.execute(
                    other,
                    "create view far as select label from " + target.schema().orElseThrow() + ".dim_item");
            model(COLUMNS + ", more: sku");
            build();
            model(RENAMED + ", more: sku");
            assertThatExceptionOfType(BuildFailure.class)
                    .isThrownBy(this::build)
                    .withMessageContaining("\"far\" cannot be kept");
            assertThat(Statements.texts(other, "select label from far")).contains("Mug");
        }
    }

    @Test
    void aStatementThatFailsAfterTheSwitchRunsAgainAlone() throws Exception {
        write("migrations/V1__notes.sql", "create table notes (n integer primary key);");
        build();
        String script = """
                create view counted as select count(*) as n from notes;
                insert into notes values (1);
                insert into notes values (%d);
                create table copied as select * from notes;
                """;
        write("migrations/V2__fill.sql", script.formatted(1));
        write("items.csv", "sku,label\nm,Cup\np,Pen\n");
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(this::build)
                .withMessageContainingAll("migrations/V2__fill.sql", "The star was published", "Duplicate entry")
                .matches(failure -> failure.fault() == Fault.MODEL);
        assertThat(texts("select label from dim_item where sku = 'm'")).containsExactly("Cup");
        assertThat(texts("select status from loadstar_runs")).containsOnly("ok");

        write("migrations/V2__fill.sql", script.formatted(2));
        build();
        assertThat(texts("select n from copied order by 1")).containsExactly("1", "2");
        assertThat(texts("select n from counted")).containsExactly("2");
        assertThat(texts("show tables")).doesNotContain("loadstar_journal", "loadstar_unfinished_scripts");
        assertThat(target.loadstar().plan(BuildOptions.DEFAULT).text()).containsIgnoringCase("nothing to do");
    }

    @Test
    void aScriptThatCouldNotBePublishedChangesNothing() throws Exception {
        write("migrations/V1__notes.sql", "create table notes (n integer); create view a as select 1 as n;");
        build();
        Map<String, String> reasons = Map.of(
                "insert into notes (nope) values (1);", "nope",
                "update dim_item d join notes on n = item_key set d.label = 'x';", "subquery",
                "insert into notes values (5); drop view notes;", "there is no view notes",
                "create or replace view a as select * from a;", "reads itself",
                "create view b as select n from notes; drop table notes;", "view b");
        for (Map.Entry<String, String> script : reasons.entrySet()) {
            write("migrations/V2__bad.sql", script.getKey());
            assertThatExceptionOfType(BuildFailure.class)
                    .as(script.getKey())
                    .isThrownBy(this::build)
                    .withMessageContainingAll(script.getValue(), "The star is as it was");
        }
        assertThat(texts("select n from notes")).isEmpty();
    }

    private void refusesLoss(String words) {
        BuildOptions options = BuildOptions.DEFAULT.withAllowLoss(true);
        assertThatExceptionOfType(LoadstarException.class)
                .isThrownBy(() -> target.loadstar().plan(options))
                .withMessageContaining(words);
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build(options))
                .withMessageContaining(words)
                .matches(failure -> failure.fault() == Fault.MODEL);
    }

    private void model(String columns) throws IOException {
        write("loadstar.yaml", """
                name: shop
                sources:
                  items: {path: items.csv}
                dimensions:
                  item: {from: items, key: sku, columns: {%s}}
                """.formatted(columns));
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(project.resolve(file), text);
    }

    private void build() {
        target.loadstar().build();
    }

    private List<String> texts(String query) throws SQLException {
        return texts(query, 0);
    }

    private List<String> texts(String query, int column) throws SQLException {
        try (Connection connection = target.warehouse().connect(Warehouse.Access.READ)) {
            return Statements.rows(connection, query).stream()
                    .map(row -> row.get(column))
                    .toList();
        }
    }
}
