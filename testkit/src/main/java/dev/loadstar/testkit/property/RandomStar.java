package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small model with one dimension, a calendar and a fact that may join and group, and files for it that change from build to build. Values come
 * from pools so small that repeats, NULLs and orphans are common.
 *
 * @param keyParts the columns of the dimension's natural key: a text, and then an integer
 * @param missing the orphan policy of every role
 * @param aggregatedRole whether a grouped fact is to find a role by an aggregate
 */
record RandomStar(
        int keyParts,
        boolean latestItem,
        boolean itemRule,
        FactKey factKey,
        boolean saleRules,
        boolean boundedCalendar,
        String missing,
        RandomJoins joins,
        Grouping grouping,
        boolean aggregatedRole) {
    static final LocalDate FIRST_DAY = LocalDate.of(2023, 12, 30);
    static final LocalDate LAST_DAY = LocalDate.of(2024, 1, 2);

    /** These sort differently by code point, by UTF-16 unit and in any language. */
    private static final List<String> CODES = List.of("a", "B", "é", "～", "😀", "o'1");

    enum FactKey {
        NONE,
        STRICT,
        LATEST
    }

    /** What the fact is grouped by. */
    enum Grouping {
        NONE,
        ROLES,
        ROLES_AND_COLUMN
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
            @Nullable Long orderId,
            @Nullable Long rev) {}

    static RandomStar draw(Random random) {
        return new RandomStar(
                1 + random.nextInt(2),
                random.nextBoolean(),
                random.nextBoolean(),
                pick(random, List.of(FactKey.values())),
                random.nextBoolean(),
                random.nextBoolean(),
                pick(random, List.of("fail", "unknown", "reject")),
                RandomJoins.draw(random),
                random.nextBoolean() ? Grouping.NONE : pick(random, List.of(Grouping.ROLES, Grouping.ROLES_AND_COLUMN)),
                random.nextInt(3) > 0);
    }

    String keyColumns() {
        return keyParts == 1 ? "code" : "code, part";
    }

    /** Whether a group has the last day that one of its rows was shipped. The reference rejects rows, never groups. */
    boolean shipsLast() {
        return aggregatedRole && grouping != Grouping.NONE && !(boundedCalendar && missing.equals("reject"));
    }

    /** The fact's columns, each with its expression. Those that hold money have "price" in their names. */
    Map<String, String> factColumns() {
        Map<String, String> columns = new LinkedHashMap<>();
        if (grouping == Grouping.NONE) {
            List.of("id", "units", "price", "order_id").forEach(name -> columns.put(name, name));
        } else {
            columns.put("sales", "count(*)");
            for (String column : List.of("units", "price")) {
                columns.put("with_" + column.charAt(0), "count(" + column + ")");
                List.of("sum", "min", "max")
                        .forEach(fold -> columns.put(fold + "_" + column, fold + "(" + column + ")"));
            }
            columns.put("last_order", "max(order_id)");
        }
        columns.put("reached", grouping == Grouping.ROLES ? "max(" + joins.reached() + ")" : joins.reached());
        return columns;
    }

    String model() {
        return """
                name: random
                sources:
                  items: {path: items.csv, columns: {part: integer, rank: integer, rev: integer}}
                  sales:
                    path: sales.csv
                    columns: {id: integer, part: integer, placed: timestamp, shipped: date, units: integer,
                              price: "decimal(6,2)", order_id: integer, rev: integer}
                  $joinedSources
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
                    $join
                    $factKey
                    $latestSale
                    $saleRules
                    dimensions:
                      item: {by: [$key], missing: $missing}
                      placed: {dimension: date, by: placed, missing: $missing}
                      shipped: {dimension: date, by: $shipped, missing: $missing}
                    columns: {$columns}
                """.replace("$key", keyColumns())
                .replace("$latestItem", latestItem ? "latest: rev" : "")
                .replace("$itemRule", itemRule ? "rules: {ranked: rank > 0}" : "")
                .replace("$bounds", boundedCalendar ? "from: " + FIRST_DAY + ", to: " + LAST_DAY : "")
                .replace("$factKey", factKey == FactKey.NONE ? "" : "key: id")
                .replace("$latestSale", factKey == FactKey.LATEST ? "latest: rev" : "")
                .replace("$saleRules", saleRules ? "rules: {sold: units > 0, priced: price < 8 or units = 1}" : "")
                .replace("$joinedSources", joins.sources())
                .replace("$join", joins.clause())
                .replace("$shipped", shipsLast() ? "max(shipped)" : "shipped")
                .replace(
                        "$columns",
                        factColumns().entrySet().stream()
                                .map(column -> column.getKey() + ": " + column.getValue())
                                .collect(Collectors.joining(", ")))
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
        for (long row = 0, size = random.nextLong(1, grouping == Grouping.NONE ? 15 : 40); row < size; row++) {
            if (row > 0 && random.nextInt(5) == 0) {
                sales.add(pick(random, sales));
                continue;
            }
            Item item = pick(random, orphans && random.nextInt(3) == 0 ? items(random) : items);
            long id = hostile || factKey != FactKey.STRICT ? random.nextLong(size / 2 + 2) : row;
            int days = orphans ? 5 : 4;
            sales.add(new Sale(
                    hostile ? orNull(random, id) : Long.valueOf(id),
                    item.code(),
                    item.part(),
                    orNull(random, FIRST_DAY.plusDays(random.nextInt(days)).atTime(23, 59, 59)),
                    orNull(random, LAST_DAY.minusDays(random.nextInt(days))),
                    orNull(random, random.nextLong(-1, 5)),
                    orNull(random, BigDecimal.valueOf(random.nextInt(1000), 2)),
                    orNull(random, random.nextLong(RandomJoins.IDS)),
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
                "id,code,part,placed,shipped,units,price,order_id,rev",
                sales.stream()
                        .map(sale -> Arrays.asList(
                                sale.id(),
                                sale.code(),
                                sale.part(),
                                sale.placed(),
                                sale.shipped(),
                                sale.units(),
                                sale.price(),
                                sale.orderId(),
                                sale.rev())));
    }

    static String line(List<? extends @Nullable Object> cells) {
        return cells.stream()
                .map(cell -> cell == null ? "" : Values.format(cell))
                .collect(Collectors.joining(","));
    }

    static String csv(String header, Stream<List<@Nullable Object>> rows) {
        return header + ",unused\n" + rows.map(row -> line(row) + ",x\n").collect(Collectors.joining());
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static <T> @Nullable T orNull(Random random, T value) {
        return random.nextInt(8) == 0 ? null : value;
    }
}
