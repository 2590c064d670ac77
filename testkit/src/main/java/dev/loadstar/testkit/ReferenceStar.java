package dev.loadstar.testkit;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.RandomStar.Item;
import dev.loadstar.testkit.RandomStar.Sale;
import dev.loadstar.text.Names;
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
 * @param facts each row's keys, then its columns
 */
record ReferenceStar(
        Map<NaturalKey, Member> members, List<String> facts, Ledger.Loaded itemLedger, Ledger.Loaded saleLedger) {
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
            Map<NaturalKey, Member> before,
            List<Item> items,
            List<Sale> sales,
            List<List<RandomJoins.Entry>> joined) {
        Map<NaturalKey, Member> members = new LinkedHashMap<>(before);
        Ledger.Loaded itemLedger = loadItems(star, items, members);
        ReferenceFact fact = new ReferenceFact(star, members);
        try {
            Ledger.Loaded saleLedger = fact.load(sales, joined);
            return Optional.of(new ReferenceStar(members, fact.rows(), itemLedger, saleLedger));
        } catch (ReferenceFact.Refusal e) {
            return Optional.empty();
        }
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

    static boolean isPositive(@Nullable Long number) {
        return number != null && number > 0;
    }

    /** The dimension's rows in order of key: the key, the natural key, the label. */
    List<String> dimension(RandomStar star) {
        List<String> rows = new ArrayList<>(List.of(UNKNOWN + ",".repeat(star.keyParts()) + ",(unknown)"));
        members.forEach((key, member) -> rows.add(member.key() + "," + key.code() + ","
                + (star.keyParts() == 1 ? "" : key.part() + ",") + Objects.toString(member.label(), "")));
        return rows;
    }
}
