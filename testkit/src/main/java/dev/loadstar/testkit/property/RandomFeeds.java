package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.value.Values;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * A random model over incremental sources, and random rows for them. Values come from small sets, so that repeats,
 * changes at the same time, NULLs and orphans are all common.
 */
final class RandomFeeds {
    /** The sources that arrive as files, each in a folder of its name. */
    enum Feed {
        CUSTOMERS("id,tier,note,changed"),
        PRODUCTS("id,label,changed"),
        SALES("id,version,customer,product,happened,amount"),
        VISITS("customer,product,happened,amount");

        private final String header;

        Feed(String header) {
            this.header = header;
        }

        String source() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final String MODEL = """
            name: feeds
            sources:
              customers: {path: customers/*.csv, incremental: files, columns: {changed: timestamp}}
              products: {path: products/*.csv, incremental: files, columns: {changed: timestamp}}
              sales:
                path: sales/*.csv
                incremental: files
                columns: {id: integer, version: integer, happened: timestamp, amount: integer}
              visits: {path: visits/*.csv, incremental: files, columns: {happened: timestamp, amount: integer}}
              orders:
                path: orders.csv
                key: id
                incremental: {watermark: updated, lookback: 1h}
                columns: {id: integer, updated: timestamp, happened: timestamp, amount: integer}
            dimensions:
              customer: {from: customers, key: id, columns: [id, tier, note], latest: changed, history: $history$noted}
              product: {from: products, key: id, columns: [id, label], latest: changed$rules}
              date: {calendar: {}}
            facts:
              sale:
                grain: one row per sale
                from: sales
                key: id
                latest: version
                at: happened
                rules: {paid: amount > 0}
                dimensions: {$sale, date: happened}
                columns: [id, amount]
              visit:
                grain: one row per visit
                from: visits
                at: happened
                rules: {paid: amount > 0}
                dimensions: {$visit}
                columns: [happened, amount]
                checks: {sane: amount < 1000}
              traffic:
                grain: one row per customer, product and day
                from: visits
                at: happened
                rules: {paid: amount > 0}
                dimensions: {$traffic, date: happened, $gift}
                columns: {visits: count(*), total: sum(amount)}
              order:
                grain: one row per order
                from: orders
                key: id
                at: happened
                rules: {paid: amount > 0}
                dimensions: {$order, $maker}
                columns: [id, amount]
            """;

    private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);

    /** Which facts infer the members of a dimension. */
    private enum Inference {
        NONE,
        VISITS,
        ALL
    }

    private final Random random;
    private final Inference customers;
    private final Inference products;
    private final boolean filtersProducts;
    private final String model;
    private final Map<Integer, String> orders = new TreeMap<>();

    /** A version of a sale always says the same, as two that differed would rightly fail the build. */
    private final Map<String, String> sales = new TreeMap<>();

    private LocalDateTime clock = START;
    private int files;

    RandomFeeds(Random random) {
        this.random = random;
        this.customers = pick(Inference.NONE, Inference.NONE, Inference.VISITS, Inference.ALL);
        this.products = pick(Inference.NONE, Inference.NONE, Inference.VISITS, Inference.ALL);
        // A member that one fact inferred for another stays, though a removed product then takes its row away.
        this.filtersProducts = customers != Inference.VISITS && random.nextBoolean();
        String text = MODEL.replace("$history", pick("[tier]", "[tier]", "all"))
                .replace("$noted", pick("", ", rules: {noted: note is not null}"))
                .replace("$rules", filtersProducts ? ", rules: {sold: label <> 'oil'}" : "");
        for (String fact : List.of("sale", "visit", "traffic", "order")) {
            text = text.replace("$" + fact, role("customer", customers, fact) + ", " + role("product", products, fact));
        }
        this.model = text.replace(
                        "$gift",
                        through(
                                "gift",
                                "product",
                                "case when customer.note = 'a' then 'p1' when customer.tier = 'tin' then 'p7' else product end",
                                products))
                .replace(
                        "$maker",
                        through(
                                "maker",
                                "customer",
                                "case when product.label = 'tea' then 'c1' when product.label <> 'oil' then 'c5' end",
                                customers));
    }

    boolean filtersProducts() {
        return filtersProducts;
    }

    String model() {
        return model;
    }

    /**
     * Whether a published file may be replaced by other rows. A member stays once it is published, even an inferred
     * one, so withdrawing the row that brought it leaves more than a single build could know of.
     */
    boolean mayBeRewritten(Feed feed) {
        return feed == Feed.SALES
                || (feed == Feed.VISITS && customers != Inference.VISITS && products != Inference.VISITS);
    }

    /** A file of a few rows. Its last column, which the model ignores, tells it from every other file. */
    String file(Feed feed, String... extraRows) {
        List<String> rows = new ArrayList<>(List.of(extraRows));
        for (int left = 1 + random.nextInt(7); left > 0; left--) {
            rows.add(!rows.isEmpty() && random.nextInt(8) == 0 ? rows.get(random.nextInt(rows.size())) : row(feed));
        }
        Collections.shuffle(rows, random);
        String end = "," + ++files + "\n";
        return feed.header + ",export\n" + String.join(end, rows) + end;
    }

    /** The whole table of orders, an hour on: some are new or updated, stamped late within the lookback or not at all. */
    String orders() {
        clock = clock.plusHours(1);
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int id = random.nextInt(10);
            String updated = random.nextInt(8) == 0 ? "" : Values.format(clock.minusMinutes(30L * random.nextInt(4)));
            orders.put(id, id + "," + updated + "," + event() + "\n");
        }
        return "id,updated,customer,product,happened,amount\n" + String.join("", orders.values());
    }

    private String row(Feed feed) {
        return switch (feed) {
            case CUSTOMERS ->
                String.join(",", "c" + random.nextInt(5), pick("tin", "tin", "gold", ""), pick("a", "b", ""), time(2));
            case PRODUCTS -> String.join(",", "p" + random.nextInt(7), pick("tea", "jam", "oil", ""), time(4));
            case SALES ->
                sales.computeIfAbsent(
                        random.nextInt(12) + "," + pick("", "1", "2", "3", "4"), version -> version + "," + event());
            case VISITS -> event();
        };
    }

    /** A sale, visit or order. It may name the customer c5 or the product p7, which no file ever has. */
    private String event() {
        return String.join(
                ",",
                orNull("c" + random.nextInt(6)),
                orNull("p" + random.nextInt(8)),
                time(1),
                String.valueOf(random.nextInt(8) - 1));
    }

    /** Events fall on the times of changes, and between them. */
    private String time(int step) {
        return orNull(Values.format(START.plusHours(12L * step * random.nextInt(12 / step))));
    }

    private String orNull(String value) {
        return random.nextInt(10) == 0 ? "" : value;
    }

    private String role(String dimension, Inference inference, String fact) {
        boolean infers = inference == Inference.ALL || (inference == Inference.VISITS && fact.equals("visit"));
        return "%1$s: {by: %1$s, missing: %2$s}".formatted(dimension, infers ? "infer" : pick("unknown", "reject"));
    }

    /** A role that is looked up by the columns of an earlier one. */
    private String through(String role, String dimension, String by, Inference inference) {
        return "%s: {dimension: %s, by: \"%s\", missing: %s}"
                .formatted(role, dimension, by, inference == Inference.ALL ? "infer" : pick("unknown", "reject"));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
