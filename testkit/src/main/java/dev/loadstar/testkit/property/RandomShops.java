package dev.loadstar.testkit.property;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two random facts that share a calendar and a snowflaked dimension with history: as files, and as the rows that a
 * question sees, each with the columns of its members.
 */
final class RandomShops {
    static final String MODEL = """
        name: shops
        sources:
          shops: {path: shops.csv, columns: {size: integer, changed: date}}
          sale:
            path: sale.csv
            columns: {day: date, seen: date, paid: boolean, units: integer, amount: "decimal(8,2)"}
          stock:
            path: stock.csv
            columns: {day: date, seen: date, paid: boolean, units: integer, amount: "decimal(8,2)"}
        dimensions:
          region: {key: code, columns: [code, name], rows: [[n, North], [s, south], [t, south], [u, (unknown)]]}
          shop:
            from: shops
            key: id
            latest: changed
            history: [size]
            columns: [id, size]
            dimensions: {region: region}
          date: {calendar: {}}
        facts:
          sale:
            grain: one row per sale
            from: sale
            at: seen
            dimensions:
              shop: {by: shop, missing: unknown}
              day: {dimension: date, by: day}
            columns: [kind, paid, units, amount]
          stock:
            grain: one row per count
            from: stock
            at: seen
            dimensions:
              store: {dimension: shop, by: shop, missing: unknown}
              day: {dimension: date, by: day}
            columns: [kind, paid, units, amount]
        metrics:
          revenue: {fact: sale, value: sum(amount)}
          sales: {fact: sale, value: count(*)}
          kinds: {fact: sale, value: count(distinct kind)}
          first_kind: {fact: sale, value: min(kind)}
          mean: {fact: sale, value: avg(amount)}
          unpaid: {fact: sale, value: count(*), where: not paid}
          northern: {fact: sale, value: sum(amount), where: "shop.region.name = 'North'"}
          counts: {fact: stock, value: count(units)}
          on_hand: {fact: stock, value: sum(units), last: day}
          worth: {fact: stock, value: sum(amount), last: day}
          held: {fact: stock, value: sum(units), last: day, per: [store, kind]}
          empty: {fact: stock, value: count(*), where: units = 0, last: day, per: shop.region.name}
          stocked: {fact: stock, value: sum(store.size), last: day, per: kind, each: store}
          space: {fact: sale, value: sum(shop.size), each: shop}
          paid_space: {fact: sale, value: sum(shop.size) + sum(units), where: paid, each: shop}
          x_space: {fact: sale, value: "sum(case when kind = 'x' then shop.size else -1 end)", each: shop}
          row_space: {fact: sale, value: sum(shop.size), each: row}
          letters: {fact: sale, value: sum(length(shop.region.name)), each: shop.region}
          regions: {fact: sale, value: count(distinct shop.region.name)}
          margin: revenue - worth
          cover: revenue / on_hand
        """;

    private static final String UNKNOWN = "(unknown)";
    private static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 29);
    private static final List<String> SHOPS = List.of("a", "B", "c", "é");
    private static final Map<String, String> REGIONS = Map.of("n", "North", "s", "south", "t", "south", "u", UNKNOWN);

    /** The values of a fact's row or of an answer's, by the names that a question uses. */
    @SuppressWarnings("serial")
    static final class NamedRow extends HashMap<String, @Nullable Object> {}

    /** A shop whose size becomes {@code laterSize} on the day {@code changed}. */
    private record Shop(@Nullable String region, long size, LocalDate changed, long laterSize) {}

    private final Random random;
    private final Map<String, Shop> shops = new LinkedHashMap<>();
    final Map<String, String> files = new LinkedHashMap<>();
    final Map<String, List<NamedRow>> facts = new LinkedHashMap<>();

    RandomShops(Random random) {
        this.random = random;
        files.put("loadstar.yaml", MODEL);
        StringBuilder csv = new StringBuilder("id,region,size,changed\n");
        for (String id : SHOPS) {
            Shop shop = new Shop(orNull(List.of("n", "s", "t", "u")), random.nextInt(3), day(), random.nextInt(3));
            shops.put(id, shop);
            csv.append(line(id, shop.region(), shop.size(), FIRST_DAY.minusDays(1)))
                    .append(line(id, shop.region(), shop.laterSize(), shop.changed()));
        }
        files.put("shops.csv", csv.toString());
        drawFact("sale");
        drawFact("stock");
    }

    private void drawFact(String name) {
        StringBuilder csv = new StringBuilder("shop,day,seen,kind,paid,units,amount\n");
        List<NamedRow> rows = new ArrayList<>();
        for (int left = 5 + random.nextInt(40); left > 0; left--) {
            String id = orNull(List.of("a", "B", "c", "é", "closed"));
            LocalDate day = orNull(List.of(day(), day(), day(), day()));
            LocalDate seen = day();
            NamedRow row = new NamedRow();
            row.put("kind", orNull(List.of("x", "Y", "o'k")));
            row.put("paid", orNull(List.of(true, true, false)));
            row.put("units", orNull(List.of(0L, 1L, 2L, 5L)));
            // Tenths have no exact double, and so few values make ties.
            row.put(
                    "amount",
                    orNull(Stream.of("0.10", "0.20", "0.30", "-0.10", "19.99")
                            .map(BigDecimal::new)
                            .toList()));
            csv.append(line(id, day, seen, row.get("kind"), row.get("paid"), row.get("units"), row.get("amount")));
            Shop shop = id == null ? null : shops.get(id);
            row.put("shop.id", shop == null ? null : id);
            row.put(
                    "shop.size",
                    shop == null ? null : (Long) (seen.isBefore(shop.changed()) ? shop.size() : shop.laterSize()));
            row.put("shop.region.name", shop == null || shop.region() == null ? UNKNOWN : REGIONS.get(shop.region()));
            row.put("shop.region.code", shop == null ? null : shop.region());
            row.put("seen", seen);
            row.put("day.date", day);
            row.put("day.month", day == null ? null : (Long) (long) day.getMonthValue());
            rows.add(row);
        }
        files.put(name + ".csv", csv.toString());
        facts.put(name, rows);
    }

    private LocalDate day() {
        return FIRST_DAY.plusDays(random.nextInt(6));
    }

    private <T> @Nullable T orNull(List<T> values) {
        int pick = random.nextInt(values.size() + 1);
        return pick == values.size() ? null : values.get(pick);
    }

    private static String line(@Nullable Object... cells) {
        return RandomStar.line(Arrays.asList(cells)) + "\n";
    }
}
