package dev.loadstar.testkit;

import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** A shop with every shape of table, whose warehouse can be of any age. Each day is the same work. */
final class AgingShop {
    private static final int ORDERS_A_DAY = 10;
    private static final LocalDate START = LocalDate.of(2020, 1, 1);

    private static final String MODEL = """
      name: shop
      sources:
        customers: {path: in/customers*.csv, incremental: files, columns: {id: integer, since: date}}
        orders: {path: in/orders*.csv, incremental: files, key: id, columns: {id: integer, customer: integer, day: date}}
        lines: {path: in/lines*.csv, incremental: files, columns: {order_id: integer, code: text, qty: integer}}
        states: {path: states.csv, key: id, may_shrink: true, incremental: {watermark: seen}, columns: {id: integer, seen: integer}}
      transforms:
        sizes: {select: "select order_id, sum(qty) as qty from lines group by order_id", key: order_id}
      dimensions:
        customer: {from: customers, key: id, latest: since, history: [city], columns: [id, city]}
        date: {calendar: {from: 2020-01-01, to: 2020-01-31}}
      facts:
        sale:
          grain: one row per line
          from: lines
          join: {orders: {by: cast(code as integer) = orders.id, missing: keep}}
          at: orders.day
          dimensions: {customer: orders.customer, date: orders.day}
          columns: [order_id, qty]
          checks: {some: qty > 0, few: {check: qty < 2, warn: true}, daily: {no_gaps: date}, known: {max_unknown: 50%}}
        basket: {grain: one row per order, from: lines, columns: {order_id: order_id, qty: sum(qty)}}
        size: {grain: one row per order, from: sizes, key: order_id, columns: [order_id, qty]}
        state: {grain: one row per order, from: states, key: id, columns: [id, seen]}
      queries:
        baskets: {select: "select order_id, sum(qty) as qty from fact_sale group by order_id", materialize: true}
      """;

    private final Target target;
    private int orders;
    private int deliveries;

    /** Builds so many days at once. */
    AgingShop(Target target, int days) throws IOException {
        this.target = target;
        Files.writeString(target.file("loadstar.yaml"), MODEL);
        deliver(days * ORDERS_A_DAY, 0);
    }

    /** New orders and customers, and for some of the oldest a late line, a late move and a new state. */
    void addDay() throws IOException {
        deliver(ORDERS_A_DAY, ORDERS_A_DAY);
    }

    private void deliver(int fresh, int old) throws IOException {
        List<Integer> ids = IntStream.range(orders, orders + fresh).boxed().toList();
        List<Integer> late = IntStream.range(deliveries * old, (deliveries + 1) * old)
                .boxed()
                .toList();
        String name = ++deliveries + ".csv";
        write(
                "in/customers" + name,
                "id,city,since",
                Lists.concat(
                        Lists.map(ids, id -> id + ",Oslo,2019-01-01"), Lists.map(late, id -> id + ",Rome,2019-06-01")));
        write(
                "in/orders" + name,
                "id,customer,day",
                Lists.map(ids, id -> id + "," + id + "," + START.plusDays(id % 20)));
        write(
                "in/lines" + name,
                "order_id,code,qty",
                Lists.map(Lists.concat(ids, ids, late), id -> id + ",0" + id + "," + (1 + id % 2)));
        write("states.csv", "id,seen", Lists.map(Lists.concat(ids, late), id -> id + "," + deliveries));
        orders += fresh;
        target.loadstar().build();
    }

    private void write(String name, String header, List<String> rows) throws IOException {
        Files.write(target.file(name), Lists.concat(List.of(header), rows));
    }
}
