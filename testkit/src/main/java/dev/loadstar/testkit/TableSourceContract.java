package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.Loadstar;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A {@code table} source, on a table that is made by plain SQL. On a server it is in a schema beside the star's. */
public abstract class TableSourceContract extends WarehouseContract {
    private static final String STAR = """
            facts:
              sale:
                from: orders
                grain: one row per order
                columns: {amount: amount}
            """;

    @Test
    void aTableIsStagedInTheOrderOfItsValuesAndAgainOnlyIfItHasChanged() throws IOException, SQLException {
        Shop shop = shop("exclude: [secret]");
        shop.insert(3, "b", "1.50", "2025-01-03 08:00:00");
        shop.insert(1, "a", "2.25", "2025-01-01 08:00:00");
        shop.insert(1, "a", "2.25", "2025-01-01 08:00:00");
        shop.insert(1, "B", "4", "2025-01-02 08:00:00");

        assertThat(shop.loadstar().validate())
                .filteredOn(table -> table.name().equals("stg_orders"))
                .flatExtracting(Table::columnNames)
                .containsExactly("id", "shop_name", "amount", "changed_at", "_batch", "_row");
        assertThat(shop.loadstar().plan(BuildOptions.DEFAULT).text()).contains("reads table");
        assertThat(shop.read()).isEqualTo(4);
        shop.expect(
                "select id, shop_name, amount, changed_at from stg_orders order by _row",
                "1,B,4,2025-01-02 08:00:00",
                "1,a,2.25,2025-01-01 08:00:00",
                "1,a,2.25,2025-01-01 08:00:00",
                "3,b,1.5,2025-01-03 08:00:00");

        assertThat(shop.read()).isZero();
        shop.expect("select max(_run), sum(amount) from fact_sale", "1,10");

        // As many rows as before, and the same distinct ones.
        shop.change("delete from %s where id = 1 and amount < 3");
        shop.insert(1, "a", "2.25", "2025-01-01 08:00:00");
        shop.insert(3, "b", "1.50", "2025-01-03 08:00:00");
        assertThat(shop.read()).isEqualTo(4);
        shop.expect("select sum(amount) from fact_sale", "9.25");

        shop.change("update %s set \"Shop Name\" = 'A' where id = 1 and amount < 3");
        shop.loadstar().stage("orders");
        shop.change("delete from %s");
        shop.loadstar().build(BuildOptions.DEFAULT.withStaged(true));
        shop.expect("select shop_name from stg_orders where _row = 1", "A");
        assertThatThrownBy(shop::read).hasMessageContaining("came back empty");
    }

    @Test
    void scratchBuildsReadTheTableOfTheRealWarehouse() throws IOException, SQLException {
        Shop shop = shop("key: id");
        shop.insert(1, "a", "2.25", "2025-01-01 08:00:00");
        shop.insert(2, "b", "4", "2025-01-02 08:00:00");
        assertThat(shop.loadstar().profile().sources().get(0).rows()).isEqualTo(2);

        // A bare name is in the warehouse's own schema, which is not the scratch one.
        Shop within = new Shop(shop.owner(), shop.owner(), "raw_orders");
        within.describe("key: id");
        within.read();
        within.insert(3, "c", "1", "2025-01-03 08:00:00");
        Ledger scratch = within.loadstar()
                .compare(List.of(backend().name()))
                .builds()
                .get(0)
                .ledger();
        assertThat(scratch.table("fact_sale").counts()).containsEntry("rows", 3L);
        within.expect("select count(*) from fact_sale", "2");
    }

    @Test
    void aWatermarkReadsATableFromItsMarkAndFollowsDeletes() throws IOException, SQLException {
        Shop shop = shop("key: id", "incremental: {watermark: changed_at, deletes: follow}");
        shop.insert(1, "a", "1", "2025-01-01 08:00:00");
        shop.insert(2, "a", "2", "2025-01-02 08:00:00");
        shop.insert(3, "a", "4", "2025-01-03 08:00:00");
        assertThat(shop.read()).isEqualTo(3);

        shop.change("delete from %s where id < 3");
        shop.insert(2, "a", "8", "2025-01-04 08:00:00");
        shop.insert(4, "a", "16", "2025-01-05 08:00:00");
        assertThat(shop.read()).isEqualTo(3);
        shop.expect("select id, amount from stg_orders where _until is null order by id", "2,8", "3,4", "4,16");
        assertThat(shop.read()).isEqualTo(1);
        shop.expect("select sum(amount) from fact_sale", "28");
    }

    @Test
    void stagingThatWasChangedByHandIsReadAgain() throws IOException, SQLException {
        Shop shop = shop("key: id", "incremental: {watermark: changed_at}");
        shop.insert(1, "a", "1", "2025-01-01 08:00:00");
        shop.insert(2, "a", "2", "2025-01-02 08:00:00");
        shop.read();
        for (String change : List.of("delete from stg_orders where id = 1", "drop table stg_orders")) {
            try (Workbench session = new Workbench(shop.star())) {
                session.execute(change);
            }
            assertThat(shop.read()).isEqualTo(2);
            shop.expect("select sum(amount) from fact_sale", "3");
        }

        shop.edit("raw_orders", "test_orders");
        shop.change("create table test_orders as select * from %s");
        assertRefused(shop::read, Fault.MODEL, "--moved orders");
    }

    @Test
    void snapshotsOfATableOutliveOneOfItsColumns() throws IOException, SQLException {
        Shop shop = shop("incremental: snapshots");
        shop.insert(1, "a", "1", "2025-01-01 08:00:00");
        shop.loadstar().build(BuildOptions.DEFAULT.withAsOf("2025-02-01"));
        shop.change("alter table %s drop column secret");
        shop.loadstar().build(BuildOptions.DEFAULT.withAsOf("2025-02-02"));
        shop.expect("select id, secret from stg_orders order by _batch", "1,hush", "1,");
    }

    @Test
    void aTableThatCannotBeReadAsTheModelSaysIsRefused() throws IOException, SQLException {
        Shop shop = shop("exclude: [secret]");
        shop.insert(1, "a", "2.25", "2025-01-01 08:00:00");
        shop.edit("decimal(9,2)", "decimal(9,1)");
        assertRefused(shop::read, Fault.DATA, "column 'amount' that are not of the type decimal(9,1), such as '2.25'");

        shop.edit("exclude: [secret]", "bad_values: reject");
        assertRefused(shop::read, Fault.MODEL, "`bad_values: reject` does not go with `table`");

        for (Map.Entry<String, String> wrong : Map.of(
                        shop.table() + "_gone",
                        "no table or view",
                        "Fact_Sale",
                        "loadstar itself writes",
                        "a.b.c.d",
                        "must be a name such as")
                .entrySet()) {
            new Shop(shop.star(), shop.owner(), wrong.getKey()).describe();
            assertRefused(shop::read, Fault.MODEL, wrong.getValue());
            assertRefused(shop.loadstar()::validate, Fault.MODEL, wrong.getValue());
        }
        shop.describe();
        shop.edit(backend().name() + ":", "other:");
        assertRefused(
                shop::read, Fault.MODEL, "`table` has no name for " + backend().name() + ", only for other");
    }

    private Shop shop(String... options) throws IOException, SQLException {
        Target owner = target();
        Shop shop = new Shop(
                target(), owner, owner.schema().map(schema -> schema + ".").orElse("") + "raw_orders");
        Dialect dialect = backend().dialect();
        String text = dialect.columnType(Type.TEXT);
        shop.change("create table %s (id " + dialect.columnType(Type.INTEGER) + ", \"Shop Name\" " + text + ", amount "
                + dialect.columnType(Type.decimal(9, 2)) + ", changed_at " + dialect.columnType(Type.TIMESTAMP)
                + ", secret " + text + ")");
        shop.describe(options);
        return shop;
    }

    /** A star, and the warehouse that has the table which it reads under a name. */
    private record Shop(Target star, Target owner, String table) {
        Loadstar loadstar() {
            return star.loadstar();
        }

        /** Some engines keep decimals and timestamps in columns of other types, so those two are declared. */
        void describe(String... options) throws IOException {
            Files.writeString(
                    model(), """
                    name: shop
                    vars: {orders: '%s'}
                    sources:
                      orders:
                        table:
                          %s: ${orders}
                        columns: {amount: "decimal(9,2)", changed_at: timestamp}
                        %s
                    """.formatted(table, star.backend().name(), String.join("\n    ", options)) + STAR);
        }

        void edit(String from, String to) throws IOException {
            Files.writeString(model(), Files.readString(model()).replace(from, to));
        }

        private Path model() {
            return star.project().resolve("loadstar.yaml");
        }

        void change(String statement) throws SQLException {
            try (Workbench session = new Workbench(owner)) {
                session.execute(statement.replace("%s", "raw_orders"));
            }
        }

        void insert(long id, String name, String amount, String time) throws SQLException {
            change("insert into %s values (" + id + ", '" + name + "', " + amount + ", "
                    + star.backend()
                            .dialect()
                            .render(new Expression.Literal(LocalDateTime.parse(time.replace(' ', 'T')), Type.TIMESTAMP))
                    + ", 'hush')");
        }

        /** Builds, and returns the number of rows that were taken from the table. */
        long read() {
            return ((Ledger.Staged) loadstar().build().table("stg_orders")).read();
        }

        void expect(String query, String... rows) {
            ExpectedRows.check(List.of(rows), loadstar().sql(query).rows());
        }
    }
}
