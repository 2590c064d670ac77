package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.testkit.property.RandomShops.NamedRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A question about {@link RandomShops}, and its answer in plain Java.
 *
 * @param rank empty for no {@code top}
 */
record ReferenceAnswer(
        List<String> metrics,
        List<String> by,
        List<Condition> where,
        List<Condition> having,
        List<SortKey> order,
        Optional<Rank> rank,
        OptionalInt limit) {
    /** A column or a metric that must be at least a value, or be NULL where there is none. */
    record Condition(String name, @Nullable Object least) {
        boolean holds(NamedRow row) {
            Object value = row.get(name);
            return least == null ? value == null : value != null && compare(value, least) >= 0;
        }
    }

    record SortKey(String name, boolean descending) {}

    record Rank(int n, List<String> per, SortKey of) {}

    private static final Set<String> OF_STOCK = Set.of("counts", "on_hand", "worth", "held", "empty", "stocked");
    private static final Set<String> OF_BOTH = Set.of("margin", "cover");

    List<List<@Nullable Object>> rows(RandomShops star) {
        Map<List<@Nullable Object>, Map<String, List<NamedRow>>> groups = new HashMap<>();
        if (by.isEmpty()) {
            groups.put(List.of(), new HashMap<>());
        }
        for (String fact : facts()) {
            for (NamedRow row : Objects.requireNonNull(star.facts.get(fact))) {
                if (where.stream().allMatch(condition -> condition.holds(row))) {
                    groups.computeIfAbsent(values(row, by), group -> new HashMap<>())
                            .computeIfAbsent(fact, name -> new ArrayList<>())
                            .add(row);
                }
            }
        }
        List<NamedRow> answer = new ArrayList<>();
        groups.forEach((group, rows) -> {
            NamedRow row = measure(star, rows.getOrDefault("sale", List.of()), rows.getOrDefault("stock", List.of()));
            for (int i = 0; i < by.size(); i++) {
                row.put(by.get(i), group.get(i));
            }
            if (having.stream().allMatch(condition -> condition.holds(row))) {
                answer.add(row);
            }
        });
        return rank.map(top -> best(answer, top)).orElse(answer).stream()
                .sorted(ordering(order))
                .limit(limit.orElse(Integer.MAX_VALUE))
                .map(row ->
                        values(row, Stream.concat(by.stream(), metrics.stream()).toList()))
                .toList();
    }

    /** The facts of every metric that the question names, shown or not. */
    private List<String> facts() {
        return Stream.of(
                        metrics.stream(),
                        having.stream().map(Condition::name),
                        order.stream().map(SortKey::name),
                        rank.stream().map(top -> top.of().name()))
                .flatMap(names -> names)
                .filter(name -> !by.contains(name))
                .flatMap(name -> OF_BOTH.contains(name)
                        ? Stream.of("sale", "stock")
                        : Stream.of(OF_STOCK.contains(name) ? "stock" : "sale"))
                .distinct()
                .toList();
    }

    private List<NamedRow> best(List<NamedRow> rows, Rank top) {
        Map<List<@Nullable Object>, Integer> taken = new HashMap<>();
        List<NamedRow> kept = new ArrayList<>();
        for (NamedRow row : rows.stream().sorted(ordering(List.of(top.of()))).toList()) {
            if (taken.merge(values(row, top.per()), 1, Integer::sum) <= top.n()) {
                kept.add(row);
            }
        }
        return kept;
    }

    private Comparator<NamedRow> ordering(List<SortKey> keys) {
        List<SortKey> all = Stream.concat(keys.stream(), by.stream().map(name -> new SortKey(name, false)))
                .toList();
        return (left, right) -> {
            for (SortKey key : all) {
                Object one = left.get(key.name());
                Object other = right.get(key.name());
                int sign = one == null || other == null
                        ? Boolean.compare(one == null, other == null)
                        : compare(one, other) * (key.descending() ? -1 : 1);
                if (sign != 0) {
                    return sign;
                }
            }
            return 0;
        };
    }

    /** The stock rows of the last day in their period, found apart for each value of the {@code per} columns. */
    private List<NamedRow> last(RandomShops star, List<NamedRow> stock, String... per) {
        List<String> shared = Stream.concat(by.stream().filter(name -> name.startsWith("day.")), Stream.of(per))
                .toList();
        List<NamedRow> admitted = Lists.filter(
                Objects.requireNonNull(star.facts.get("stock")),
                row -> where.stream()
                        .allMatch(condition -> !condition.name().startsWith("day.") || condition.holds(row)));
        return Lists.filter(stock, row -> {
            List<NamedRow> peers = admitted.stream()
                    .filter(other -> values(other, shared).equals(values(row, shared)))
                    .toList();
            // Counts of an unknown day are the last only where there are no others.
            return Objects.equals(
                    row.get("day.date"),
                    present(peers, "day.date").max(ReferenceAnswer::compare).orElse(null));
        });
    }

    /** One row for each member but the unknown one: the row seen last, which has the member's newest version. */
    private static List<NamedRow> once(List<NamedRow> rows, String key) {
        return present(rows, key)
                .distinct()
                .map(member -> Collections.max(
                        matching(rows, key, member), Comparator.comparing(row -> String.valueOf(row.get("seen")))))
                .toList();
    }

    private static @Nullable Long total(List<NamedRow> rows, String column) {
        BigDecimal sum = sum(rows, column);
        return sum == null ? null : (Long) sum.longValueExact();
    }

    private static void measureMembers(List<NamedRow> sales, NamedRow row) {
        List<NamedRow> shops = once(sales, "shop.id");
        row.put("space", total(shops, "shop.size"));
        row.put("row_space", total(sales, "shop.size"));
        List<NamedRow> paid = matching(sales, "paid", true);
        Long paidSpace = total(once(paid, "shop.id"), "shop.size");
        Long paidUnits = total(paid, "units");
        row.put("paid_space", paidSpace == null || paidUnits == null ? null : (Long) (paidSpace + paidUnits));
        List<NamedRow> withX = once(matching(sales, "kind", "x"), "shop.id");
        long spaceWithX = Objects.requireNonNullElse(total(withX, "shop.size"), 0L);
        row.put("x_space", shops.isEmpty() ? null : (Long) (spaceWithX - (shops.size() - withX.size())));
        List<NamedRow> regions = once(sales, "shop.region.code");
        row.put("regions", present(regions, "shop.region.name").distinct().count());
        row.put(
                "letters",
                present(regions, "shop.region.name")
                        .map(name -> (long) name.toString().length())
                        .reduce(Long::sum)
                        .orElse(null));
    }

    private NamedRow measure(RandomShops star, List<NamedRow> sales, List<NamedRow> stock) {
        List<NamedRow> last = last(star, stock);
        BigDecimal revenue = sum(sales, "amount");
        BigDecimal worth = sum(last, "amount");
        BigDecimal onHand = sum(last, "units");
        NamedRow row = new NamedRow();
        row.put("revenue", revenue);
        row.put("sales", (long) sales.size());
        row.put("kinds", present(sales, "kind").distinct().count());
        row.put(
                "first_kind",
                present(sales, "kind").min(ReferenceAnswer::compare).orElse(null));
        row.put(
                "mean",
                quotient(revenue, BigDecimal.valueOf(present(sales, "amount").count())));
        row.put("unpaid", (long) matching(sales, "paid", false).size());
        row.put("northern", sum(matching(sales, "shop.region.name", "North"), "amount"));
        row.put("counts", present(stock, "units").count());
        row.put("on_hand", total(last, "units"));
        row.put("held", total(last(star, stock, "shop.id", "kind"), "units"));
        row.put("empty", (long)
                matching(last(star, stock, "shop.region.name"), "units", 0L).size());
        row.put("stocked", total(once(last(star, stock, "kind"), "shop.id"), "shop.size"));
        measureMembers(sales, row);
        row.put("worth", worth);
        row.put("margin", revenue == null || worth == null ? null : revenue.subtract(worth));
        row.put("cover", quotient(revenue, onHand));
        return row;
    }

    private static @Nullable Double quotient(@Nullable BigDecimal dividend, @Nullable BigDecimal divisor) {
        if (dividend == null || divisor == null || divisor.signum() == 0) {
            return null;
        }
        return dividend.doubleValue() / divisor.doubleValue();
    }

    private static List<NamedRow> matching(List<NamedRow> rows, String column, @Nullable Object value) {
        return Lists.filter(rows, row -> Objects.equals(row.get(column), value));
    }

    private static @Nullable BigDecimal sum(List<NamedRow> rows, String column) {
        return present(rows, column)
                .map(value -> new BigDecimal(value.toString()))
                .reduce(BigDecimal::add)
                .orElse(null);
    }

    private static Stream<Object> present(List<NamedRow> rows, String column) {
        return rows.stream().flatMap(row -> Stream.ofNullable(row.get(column)));
    }

    private static List<@Nullable Object> values(NamedRow row, List<String> names) {
        return names.stream().<@Nullable Object>map(row::get).toList();
    }

    /** Dates and booleans sort as their text does. */
    private static int compare(Object left, Object right) {
        return left instanceof Number
                ? new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()))
                : left.toString().compareTo(right.toString());
    }
}
