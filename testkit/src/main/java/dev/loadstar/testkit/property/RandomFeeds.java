package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Random rows for the sources of a {@link RandomModel}. Values come from small sets, so that repeats, changes at the same
 * time, NULLs and orphans are all common.
 */
final class RandomFeeds {
    /** The sources that arrive as files, each in a folder of its name. */
    enum Feed {
        CUSTOMERS("id,tier,note,changed"),
        PRODUCTS("id,label,changed"),
        SALES("id,version,customer,product,happened,amount"),
        NOTES("id,version,customer,product,happened,amount"),
        LINES("id,line,version,code,product,amount"),
        VISITS("customer,product,happened,amount");

        private final String header;

        Feed(String header) {
            this.header = header;
        }

        String source() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** A member stays once it is published, so the rows of those that give members are never taken back. */
        boolean givesMembers() {
            return this == CUSTOMERS || this == PRODUCTS || this == NOTES;
        }
    }

    private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);
    private static final int ORDERS = 8;

    private final Random random;
    private final Map<Integer, String> orders = new TreeMap<>();
    private final Map<Integer, Integer> stock = new TreeMap<>();

    /** A version of a row always says the same, as two that differed would rightly fail the build. */
    private final Map<String, String> versions = new TreeMap<>();

    private LocalDateTime clock = START;
    private int files;

    RandomFeeds(Random random) {
        this.random = random;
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

    /**
     * By name, the files of the orders an hour on: some are new or updated, stamped late within the lookback or not at all,
     * and one may have gone.
     */
    Map<String, String> orders(RandomModel.Orders kind) {
        clock = clock.plusHours(1);
        if (kind != RandomModel.Orders.WATERMARK && random.nextBoolean()) {
            orders.remove(random.nextInt(ORDERS));
        }
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int id = random.nextInt(ORDERS);
            String updated = random.nextInt(8) == 0 ? "" : Values.format(clock.minusMinutes(30L * random.nextInt(4)));
            orders.put(id, id + "," + updated + "," + event() + "\n");
        }
        int parts = kind == RandomModel.Orders.FILES ? 3 : 1;
        Map<String, String> texts = new TreeMap<>();
        for (int part = 0; part < parts; part++) {
            int own = part;
            texts.put(
                    parts == 1 ? "orders.csv" : "orders/" + part + ".csv",
                    "id,updated,customer,product,happened,amount\n"
                            + String.join(
                                    "",
                                    Maps.filterKeys(orders, id -> id % parts == own)
                                            .values()));
        }
        return texts;
    }

    /** A snapshot that mostly repeats the last. If it replaces another, it keeps that one's products, as their members would stay. */
    String stock(String replaced) {
        if (replaced.isEmpty()) {
            stock.remove(random.nextInt(6));
        }
        replaced.lines().skip(1).forEach(row -> stock.putIfAbsent(Integer.parseInt(row.substring(1, 2)), 0));
        for (int left = stock.isEmpty() ? 4 : random.nextInt(3); left > 0; left--) {
            stock.put(random.nextInt(6), random.nextInt(4));
        }
        return "product,amount\n"
                + stock.entrySet().stream()
                        .map(item -> "p" + item.getKey() + "," + item.getValue() + "\n")
                        .collect(Collectors.joining());
    }

    private String row(Feed feed) {
        return switch (feed) {
            case CUSTOMERS ->
                String.join(",", "c" + random.nextInt(5), pick("tin", "tin", "gold", ""), pick("a", "b", ""), time(2));
            case PRODUCTS -> String.join(",", "p" + random.nextInt(7), pick("tea", "jam", "oil", ""), time(4));
            case SALES, NOTES ->
                versions.computeIfAbsent(
                        random.nextInt(10) + "," + pick("", "1", "2", "3", "4"),
                        version -> version + "," + event("p" + random.nextInt(8)));
            case LINES ->
                versions.computeIfAbsent(
                        random.nextInt(ORDERS) + "," + random.nextInt(2) + "," + random.nextInt(3),
                        version -> String.join(
                                ",", version, "0" + version.charAt(0), orNull("p" + random.nextInt(4)), amount()));
            case VISITS -> event();
        };
    }

    private String event() {
        return event(orNull("p" + random.nextInt(8)));
    }

    /** A sale, visit or order. It may name the customer c5 or the product p7, which no file ever has. */
    private String event(String product) {
        return String.join(",", orNull("c" + random.nextInt(6)), product, time(1), amount());
    }

    private String amount() {
        return String.valueOf(random.nextInt(8) - 1);
    }

    /** Events fall on the times of changes, and between them. */
    private String time(int step) {
        return orNull(Values.format(START.plusHours(12L * step * random.nextInt(12 / step))));
    }

    private String orNull(String value) {
        return random.nextInt(10) == 0 ? "" : value;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
