package dev.loadstar.testkit;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.RandomStar.FactKey;
import dev.loadstar.testkit.RandomStar.Item;
import dev.loadstar.testkit.RandomStar.Sale;
import dev.loadstar.text.Names;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RandomStar} holds after a build, worked out a row at a time and with no SQL.
 *
 * @param facts each row's keys, then its columns
 */
record ReferenceStar(
        Map<NaturalKey, Member> members, List<String> facts, Ledger.Loaded itemLedger, Ledger.Loaded saleLedger) {
    private static final long UNKNOWN = -1;
    private static final Comparator<@Nullable Long> REVISIONS = Comparator.nullsFirst(Comparator.naturalOrder());

    record NaturalKey(String code, long part) {
        static final Comparator<NaturalKey> ORDER =
                Comparator.comparing(NaturalKey::code, Names.CODE_POINT_ORDER).thenComparingLong(NaturalKey::part);

        /** Null if a part of it is. */
        static @Nullable NaturalKey of(RandomStar star, @Nullable String code, @Nullable Long part) {
            Long second = star.keyParts() == 1 ? Long.valueOf(0) : part;
            return code == null || second == null ? null : new NaturalKey(code, second);
        }
    }

    record Member(long key, @Nullable String label) {}

    /** Empty if the build must fail. */
    static Optional<ReferenceStar> build(
            RandomStar star, Map<NaturalKey, Member> before, List<Item> items, List<Sale> sales) {
        Map<NaturalKey, Member> members = new LinkedHashMap<>(before);
        Ledger.Loaded itemLedger = loadItems(star, items, members);
        List<String> facts = new ArrayList<>();
        return distinct(star, sales)
                .flatMap(distinct -> loadSales(star, sales.size(), distinct, members, facts))
                .map(saleLedger -> new ReferenceStar(members, facts, itemLedger, saleLedger));
    }

    private static Ledger.Loaded loadItems(RandomStar star, List<Item> items, Map<NaturalKey, Member> members) {
        Map<NaturalKey, Item> winners = new TreeMap<>(NaturalKey.ORDER);
        long rejected = 0;
        for (Item item : items) {
            NaturalKey key = NaturalKey.of(star, item.code(), item.part());
            if (key == null) {
                rejected++;
            } else {
                winners.merge(
                        key,
                        item,
                        (earlier, later) -> star.latestItem() && REVISIONS.compare(earlier.rev(), later.rev()) > 0
                                ? earlier
                                : later);
            }
        }
        long keys = winners.size();
        winners.values().removeIf(item -> star.itemRule() && !isPositive(item.rank()));
        winners.forEach((key, item) -> {
            Member known = members.get(key);
            members.put(key, new Member(known == null ? members.size() + 1 : known.key(), item.label()));
        });
        Map<String, Long> filtered = star.itemRule() ? Map.of("ranked", keys - winners.size()) : Map.of();
        return new Ledger.Loaded(
                "dim_item",
                members.size(),
                items.size(),
                winners.size(),
                filtered,
                items.size() - rejected - keys,
                rejected,
                0,
                Map.of());
    }

    private static Optional<Collection<Sale>> distinct(RandomStar star, List<Sale> sales) {
        if (star.factKey() == FactKey.NONE) {
            return Optional.of(sales);
        }
        Map<Long, Sale> winners = new HashMap<>();
        for (Sale sale : sales) {
            if (sale.id() == null) {
                return Optional.empty();
            }
            Sale other = winners.get(sale.id());
            if (other != null
                    && star.factKey() == FactKey.STRICT
                    && !used(star, other).equals(used(star, sale))) {
                return Optional.empty();
            }
            if (other == null || REVISIONS.compare(sale.rev(), other.rev()) > 0) {
                winners.put(sale.id(), sale);
            }
        }
        return Optional.of(winners.values());
    }

    private static String used(RandomStar star, Sale sale) {
        Long part = star.keyParts() == 1 ? null : sale.part();
        return RandomStar.line(
                Arrays.asList(sale.code(), part, sale.placed(), sale.shipped(), sale.units(), sale.price()));
    }

    private static Optional<Ledger.Loaded> loadSales(
            RandomStar star, long read, Collection<Sale> sales, Map<NaturalKey, Member> members, List<String> facts) {
        Map<String, Long> filtered = new HashMap<>(star.saleRules() ? Map.of("sold", 0L, "priced", 0L) : Map.of());
        Map<String, Long> unknown = new HashMap<>(Map.of("item", 0L, "placed", 0L, "shipped", 0L));
        long rejected = 0;
        for (Sale sale : sales) {
            Optional<String> rule = star.saleRules() ? brokenRule(sale) : Optional.empty();
            if (rule.isPresent()) {
                filtered.merge(rule.get(), 1L, Long::sum);
                continue;
            }
            Map<String, OptionalLong> roles = new LinkedHashMap<>();
            roles.put("item", member(members, NaturalKey.of(star, sale.code(), sale.part())));
            roles.put(
                    "placed",
                    day(star, sale.placed() == null ? null : sale.placed().toLocalDate()));
            roles.put("shipped", day(star, sale.shipped()));
            boolean orphan = roles.containsValue(OptionalLong.empty());
            if (orphan && star.missing().equals("fail")) {
                return Optional.empty();
            }
            if (orphan && star.missing().equals("reject")) {
                rejected++;
                continue;
            }
            List<@Nullable Object> row = new ArrayList<>();
            roles.forEach((role, key) -> {
                row.add(key.orElse(UNKNOWN));
                unknown.merge(role, key.orElse(UNKNOWN) == UNKNOWN ? 1L : 0L, Long::sum);
            });
            row.addAll(Arrays.asList(
                    sale.id(),
                    sale.units(),
                    sale.price() == null ? null : sale.price().unscaledValue()));
            facts.add(RandomStar.line(row));
        }
        return Optional.of(new Ledger.Loaded(
                "fact_sale", facts.size(), read, facts.size(), filtered, read - sales.size(), rejected, 0, unknown));
    }

    private static Optional<String> brokenRule(Sale sale) {
        if (!isPositive(sale.units())) {
            return Optional.of("sold");
        }
        boolean cheap = sale.price() != null && sale.price().compareTo(BigDecimal.valueOf(8)) < 0;
        return cheap || Objects.equals(sale.units(), 1L) ? Optional.empty() : Optional.of("priced");
    }

    private static boolean isPositive(@Nullable Long number) {
        return number != null && number > 0;
    }

    /** Empty for an orphan. */
    private static OptionalLong member(Map<NaturalKey, Member> members, @Nullable NaturalKey key) {
        if (key == null) {
            return OptionalLong.of(UNKNOWN);
        }
        Member member = members.get(key);
        return member == null ? OptionalLong.empty() : OptionalLong.of(member.key());
    }

    /** Empty for an orphan. */
    private static OptionalLong day(RandomStar star, @Nullable LocalDate day) {
        if (day == null) {
            return OptionalLong.of(UNKNOWN);
        }
        return star.boundedCalendar() && (day.isBefore(RandomStar.FIRST_DAY) || day.isAfter(RandomStar.LAST_DAY))
                ? OptionalLong.empty()
                : OptionalLong.of(Long.parseLong(day.format(DateTimeFormatter.BASIC_ISO_DATE)));
    }

    /** The dimension's rows in order of key: the key, the natural key, the label. */
    List<String> dimension(RandomStar star) {
        List<String> rows = new ArrayList<>(List.of(UNKNOWN + ",".repeat(star.keyParts()) + ",(unknown)"));
        members.forEach((key, member) -> rows.add(member.key() + "," + key.code() + ","
                + (star.keyParts() == 1 ? "" : key.part() + ",") + Objects.toString(member.label(), "")));
        return rows;
    }
}
