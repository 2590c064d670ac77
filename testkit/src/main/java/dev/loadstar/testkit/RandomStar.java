package dev.loadstar.testkit;

import dev.loadstar.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small model with one dimension, a calendar and a fact, and files for it that change from build to build. Values come
 * from pools so small that repeats, NULLs and orphans are common.
 *
 * @param keyParts the columns of the dimension's natural key: a text, and then an integer
 * @param missing the orphan policy of every role
 */
record RandomStar(
        int keyParts,
        boolean latestItem,
        boolean itemRule,
        FactKey factKey,
        boolean saleRules,
        boolean boundedCalendar,
        String missing) {
    static final LocalDate FIRST_DAY = LocalDate.of(2023, 12, 30);
    static final LocalDate LAST_DAY = LocalDate.of(2024, 1, 2);

    /** These sort differently by code point, by UTF-16 unit and in any language. */
    private static final List<String> CODES = List.of("a", "B", "é", "～", "😀", "o'1");

    enum FactKey {
        NONE,
        STRICT,
        LATEST
    }

    record Item(
            @Nullable String code,
            @Nullable Long part,
            @Nullable String label,
            @Nullable Long rank,
            @Nullable Long rev) {}

    record Sale(
            @Nullable Long id,
            @Nullable String code,
            @Nullable Long part,
            @Nullable LocalDateTime placed,
            @Nullable LocalDate shipped,
            @Nullable Long units,
            @Nullable BigDecimal price,
            @Nullable Long rev) {}

    static RandomStar draw(Random random) {
        return new RandomStar(
                1 + random.nextInt(2),
                random.nextBoolean(),
                random.nextBoolean(),
                pick(random, List.of(FactKey.values())),
                random.nextBoolean(),
                random.nextBoolean(),
                pick(random, List.of("fail", "unknown", "reject")));
    }

    String keyColumns() {
        return keyParts == 1 ? "code" : "code, part";
    }

    String model() {
        return """
                name: random
                sources:
                  items: {path: items.csv, columns: {part: integer, rank: integer, rev: integer}}
                  sales:
                    path: sales.csv
                    columns: {id: integer, part: integer, placed: timestamp, shipped: date, units: integer,
                              price: "decimal(6,2)", rev: integer}
                dimensions:
                  item:
                    from: items
                    key: [$key]
                    columns: [$key, label]
                    $latestItem
                    $itemRule
                  date: {calendar: {$bounds}}
                facts:
                  sale:
                    grain: one row per sale
                    from: sales
                    $factKey
                    $latestSale
                    $saleRules
                    dimensions:
                      item: {by: [$key], missing: $missing}
                      placed: {dimension: date, by: placed, missing: $missing}
                      shipped: {dimension: date, by: shipped, missing: $missing}
                    columns: [id, units, price]
                """.replace("$key", keyColumns())
                .replace("$latestItem", latestItem ? "latest: rev" : "")
                .replace("$itemRule", itemRule ? "rules: {ranked: rank > 0}" : "")
                .replace("$bounds", boundedCalendar ? "from: " + FIRST_DAY + ", to: " + LAST_DAY : "")
                .replace("$factKey", factKey == FactKey.NONE ? "" : "key: id")
                .replace("$latestSale", factKey == FactKey.LATEST ? "latest: rev" : "")
                .replace("$saleRules", saleRules ? "rules: {sold: units > 0, priced: price < 8 or units = 1}" : "")
                .replace("$missing", missing);
    }

    List<Item> items(Random random) {
        return Stream.generate(() -> new Item(
                        orNull(random, pick(random, CODES)),
                        orNull(random, random.nextLong(9, 11)),
                        orNull(random, "label " + random.nextInt(3)),
                        orNull(random, random.nextLong(5)),
                        orNull(random, random.nextLong(3))))
                .limit(random.nextLong(1, 17))
                .toList();
    }

    /** Most deliveries keep to what the model can load, or few builds would get as far as publishing. */
    List<Sale> sales(Random random, List<Item> items) {
        boolean hostile = random.nextInt(4) == 0;
        boolean orphans = hostile || !missing.equals("fail");
        List<Sale> sales = new ArrayList<>();
        for (long row = 0, size = random.nextLong(1, 15); row < size; row++) {
            if (row > 0 && random.nextInt(5) == 0) {
                sales.add(pick(random, sales));
                continue;
            }
            Item item = pick(random, orphans && random.nextInt(3) == 0 ? items(random) : items);
            long id = hostile || factKey != FactKey.STRICT ? random.nextLong(8) : row;
            int days = orphans ? 5 : 4;
            sales.add(new Sale(
                    hostile ? orNull(random, id) : Long.valueOf(id),
                    item.code(),
                    item.part(),
                    orNull(random, FIRST_DAY.plusDays(random.nextInt(days)).atTime(23, 59, 59)),
                    orNull(random, LAST_DAY.minusDays(random.nextInt(days))),
                    orNull(random, random.nextLong(-1, 5)),
                    orNull(random, BigDecimal.valueOf(random.nextInt(1000), 2)),
                    // No two rows that differ have the same revision.
                    row == 0 ? null : Long.valueOf(random.nextLong(5) * 100 + row)));
        }
        Collections.shuffle(sales, random);
        return sales;
    }

    /** The last column keeps a row of NULLs from being one of bare delimiters. */
    static String itemsCsv(List<Item> items) {
        return csv(
                "code,part,label,rank,rev",
                items.stream()
                        .map(item -> Arrays.asList(item.code(), item.part(), item.label(), item.rank(), item.rev())));
    }

    static String salesCsv(List<Sale> sales) {
        return csv(
                "id,code,part,placed,shipped,units,price,rev",
                sales.stream()
                        .map(sale -> Arrays.asList(
                                sale.id(),
                                sale.code(),
                                sale.part(),
                                sale.placed(),
                                sale.shipped(),
                                sale.units(),
                                sale.price(),
                                sale.rev())));
    }

    static String line(List<? extends @Nullable Object> cells) {
        return cells.stream()
                .map(cell -> cell == null ? "" : Values.format(cell))
                .collect(Collectors.joining(","));
    }

    private static String csv(String header, Stream<List<@Nullable Object>> rows) {
        return header + ",unused\n" + rows.map(row -> line(row) + ",x\n").collect(Collectors.joining());
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <T> @Nullable T orNull(Random random, T value) {
        return random.nextInt(8) == 0 ? null : value;
    }
}
