package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.property.RandomStar.Item;
import dev.loadstar.testkit.property.RandomStar.Sale;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RandomStar} holds after a build, worked out a row at a time and with no SQL.
 *
 * @param keys every key that was minted, those kept for removed members included
 * @param facts each row's keys, then its columns
 */
record ReferenceStar(
        Map<NaturalKey, Member> members,
        Map<NaturalKey, Long> keys,
        List<String> facts,
        Ledger.Loaded itemLedger,
        Ledger.Loaded saleLedger) {
    static final long UNKNOWN = -1;
    static final Comparator<@Nullable Long> REVISIONS = Comparator.nullsFirst(Comparator.naturalOrder());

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
            RandomStar star,
            Optional<ReferenceStar> before,
            List<Item> items,
            List<Sale> sales,
            List<List<RandomJoins.Entry>> joined) {
        Map<NaturalKey, Member> members =
                new LinkedHashMap<>(before.map(ReferenceStar::members).orElse(Map.of()));
        Map<NaturalKey, Long> keys =
                new LinkedHashMap<>(before.map(ReferenceStar::keys).orElse(Map.of()));
        Ledger.Loaded itemLedger = loadItems(star, items, members, keys);
        ReferenceFact fact = new ReferenceFact(star, members);
        try {
            Ledger.Loaded saleLedger = fact.load(sales, joined);
            return Optional.of(new ReferenceStar(members, keys, fact.rows(), itemLedger, saleLedger));
        } catch (ReferenceFact.Refusal e) {
            return Optional.empty();
        }
    }

    private static Ledger.Loaded loadItems(
            RandomStar star, List<Item> items, Map<NaturalKey, Member> members, Map<NaturalKey, Long> minted) {
        Map<NaturalKey, Item> winners = new TreeMap<>(NaturalKey.ORDER);
        long rejected = 0;
        long keyless = 0;
        for (Item item : items) {
            NaturalKey key = NaturalKey.of(star, item.code(), item.part());
            if (key == null) {
                keyless++;
                rejected += star.itemRule() && !isPositive(item.rank()) ? 0 : 1;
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
        members.keySet().removeAll(winners.keySet());
        winners.values().removeIf(item -> star.itemRule() && !isPositive(item.rank()));
        winners.forEach((key, item) -> {
            minted.putIfAbsent(key, minted.size() + 1L);
            members.put(key, new Member(minted.get(key), item.label()));
        });
        Map<String, Long> filtered =
                star.itemRule() ? Map.of("ranked", keys - winners.size() + keyless - rejected) : Map.of();
        return new Ledger.Loaded(
                "dim_item",
                members.size(),
                items.size(),
                winners.size(),
                filtered,
                items.size() - keyless - keys,
                rejected,
                0,
                Map.of());
    }

    static boolean isPositive(@Nullable Long number) {
        return number != null && number > 0;
    }

    /** The dimension's rows in order of key: the key, the natural key, the label. */
    List<String> dimension(RandomStar star) {
        List<String> rows = new ArrayList<>(List.of(UNKNOWN + ",".repeat(star.keyParts()) + ",(unknown)"));
        keys.keySet()
                .forEach(key -> Optional.ofNullable(members.get(key))
                        .ifPresent(member -> rows.add(
                                member.key() + "," + key.code() + "," + (star.keyParts() == 1 ? "" : key.part() + ",")
                                        + Objects.toString(member.label(), ""))));
        return rows;
    }
}
