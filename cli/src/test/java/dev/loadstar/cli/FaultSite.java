package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A project with a published star, whose next build has new input, new history and a changed model. */
record FaultSite(Target target) {
    static final String FEBRUARY = "in/feb.csv";
    private static final String TABLES = "(dim|fact|mart)_.*";

    /** The model before the change. */
    static final String MODEL = """
        name: shop
        sources:
          products: {path: products.csv, columns: {id: integer, price: integer}}
          customers: {path: customers.csv, columns: {changed: date}}
          sales: {path: in/*.csv, incremental: files, columns: {id: integer, product: integer, sold: date, amount: integer}}
        dimensions:
          product: {from: products, key: id, columns: {id: id, price: price}}
          customer: {from: customers, key: id, columns: [id, city], latest: changed, history: [city]}
          date: {calendar: {}}
        facts:
          sale:
            grain: one row per sale
            from: sales
            key: id
            at: sold
            dimensions: {customer: customer, product: product, date: sold}
            columns: {id: id, amount: amount}
        queries:
          by_city:
            sql: select customer_city, count(*) as sales from sale_flat group by customer_city
            materialize: true
        """;

    static final String CHANGED_MODEL = MODEL.replace("price: price", "price: 'cast(price as decimal(21,2))'")
            .replace("[id, city]", "[id, city, phone]")
            .replace("{id: id, amount: amount}", "{id: 'cast(id as decimal(21,2))', amount: amount, note: note}");

    /** Publishes January. */
    static FaultSite published(Backend backend, Optional<String> url, Path folder) throws IOException {
        FaultSite site = new FaultSite(Target.fresh(backend, folder, url));
        Files.createDirectories(folder.resolve("in"));
        site.write("loadstar.yaml", MODEL);
        site.write("products.csv", rows("id,price", 0, 20, i -> i + "," + (i + 1)));
        site.write("customers.csv", rows("id,city,phone,changed", 0, 200, i -> customer(i, 7, "2024-01-01")));
        site.write("in/jan.csv", sales(0, 1000, 1));
        site.target.loadstar().build();
        return site;
    }

    /** Another site in the same state. A server's schema cannot be copied, so it is built again. */
    FaultSite copyTo(Path folder) throws IOException {
        if (target.url().isPresent()) {
            return published(target.backend(), target.url(), folder);
        }
        try (Stream<Path> files = Files.walk(target.project())) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(target.project().relativize(file)));
            }
        }
        return new FaultSite(Target.fresh(target.backend(), folder, target.url()));
    }

    /** Puts February's input in place, with a model. */
    FaultSite deliver(String model) throws IOException {
        write("loadstar.yaml", model);
        write("products.csv", rows("id,price", 0, 25, i -> i + "," + (i + 2)));
        write("customers.csv", rows("id,city,phone,changed", 0, 250, i -> customer(i, 5, "2024-02-10")));
        write(FEBRUARY, sales(1000, 11_000, 2));
        return this;
    }

    private static String customer(int id, int cities, String changed) {
        return "c" + id + ",city" + id % cities + ",555" + id + "," + changed;
    }

    private static String sales(int from, int to, int month) {
        return rows(
                "id,customer,product,sold,amount,note",
                from,
                to,
                i -> i + ",c" + i % 200 + "," + i % 20 + ",2024-0" + month + "-" + (10 + i % 18) + "," + (1 + i % 90)
                        + "," + "n".repeat(60));
    }

    private static String rows(String header, int from, int to, IntFunction<String> row) {
        return IntStream.range(from, to).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }

    void write(String file, String text) throws IOException {
        Files.writeString(target.project().resolve(file), text);
    }

    RunningCommand build() throws IOException {
        return build(Shell.installed());
    }

    RunningCommand build(Path distribution) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("build", "--backend", target.backend().name()));
        target.url().ifPresent(url -> arguments.addAll(List.of("--url", url)));
        target.schema().ifPresent(schema -> arguments.addAll(List.of("--schema", schema)));
        return new RunningCommand(distribution, target.project(), arguments);
    }

    /** A server takes a moment to see that a client is dead. This only reads, so it recovers nothing. */
    void awaitUnlocked() throws InterruptedException, SQLException {
        for (int tries = 0; target.url().isPresent(); tries++) {
            try (Connection reader = reader()) {
                if (!target.warehouse().isBuilding(reader)) {
                    return;
                }
            }
            assertThat(tries).as("the tries to find the lock free").isLessThan(200);
            Thread.sleep(50);
        }
    }

    /** A connection whose queries all see one moment, until it commits. */
    Connection reader() throws SQLException {
        Connection connection = target.warehouse().connect(Warehouse.Access.READ);
        connection.setAutoCommit(false);
        return connection;
    }

    Map<String, String> star() throws SQLException {
        try (Connection reader = reader()) {
            return star(reader);
        }
    }

    /** The columns, the size and a checksum of each dimension, fact, flat view and mart. Keys count; bookkeeping does not. */
    Map<String, String> star(Connection reader) throws SQLException {
        return summaries(reader, TABLES + "|.*_flat");
    }

    /** The same without the flat views. */
    Map<String, String> tables() throws SQLException {
        try (Connection reader = reader()) {
            return summaries(reader, TABLES);
        }
    }

    static Map<String, String> tablesOf(Map<String, String> star) {
        Map<String, String> tables = new TreeMap<>(star);
        tables.keySet().removeIf(name -> !name.matches(TABLES));
        return tables;
    }

    long orphans() throws SQLException {
        try (Connection reader = reader()) {
            return Long.parseLong(Statements.texts(reader, """
select count(*) from fact_sale
where customer_key not in (select customer_key from dim_customer)
   or product_key not in (select product_key from dim_product)
   or date_key not in (select date_key from dim_date)""").get(0));
        }
    }

    private Map<String, String> summaries(Connection reader, String names) throws SQLException {
        Map<String, String> star = new TreeMap<>();
        for (String name : target.warehouse().relations(reader)) {
            if (name.matches(names)) {
                star.put(name, summary(reader, name));
            }
        }
        return star;
    }

    private static String summary(Connection reader, String relation) throws SQLException {
        try (Statement statement = reader.createStatement();
                ResultSet rows = statement.executeQuery("select * from " + relation)) {
            Map<Integer, String> columns = new TreeMap<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                if (!rows.getMetaData().getColumnLabel(i).startsWith("_")) {
                    columns.put(
                            i,
                            rows.getMetaData().getColumnLabel(i) + " "
                                    + rows.getMetaData().getColumnTypeName(i));
                }
            }
            long count = 0;
            long checksum = 0;
            for (; rows.next(); count++) {
                long hash = 1;
                for (int column : columns.keySet()) {
                    hash = Long.rotateLeft(
                            (hash + String.valueOf(rows.getObject(column)).hashCode()) * 0x9e3779b97f4a7c15L, 29);
                }
                checksum += hash;
            }
            return count + " rows, checksum " + Long.toHexString(checksum) + ", " + columns.values();
        }
    }

    String lastStatus() {
        return String.valueOf(target.loadstar()
                .sql("select status from loadstar_runs order by run desc")
                .rows()
                .get(0)
                .get(0));
    }
}
