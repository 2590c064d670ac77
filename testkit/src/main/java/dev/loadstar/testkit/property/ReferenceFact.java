package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.property.RandomStar.FactKey;
import dev.loadstar.testkit.property.RandomStar.Grouping;
import dev.loadstar.testkit.property.RandomStar.Sale;
import dev.loadstar.testkit.property.ReferenceStar.Member;
import dev.loadstar.testkit.property.ReferenceStar.NaturalKey;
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
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The load of a {@link RandomStar}'s fact, a row at a time: joins, key, rules, roles, groups. */
final class ReferenceFact {
    private static final long UNKNOWN = ReferenceStar.UNKNOWN;

    /** The build must fail on its data. */
    static final class Refusal extends Exception {}

    /** A sale with the value that its joins lead to. */
    private record Joined(Sale sale, @Nullable Long reached) {}

    private final RandomStar star;
    private final Map<NaturalKey, Member> members;
    private final Map<String, Long> filtered = new HashMap<>();
    private final Map<String, Long> unknown = new HashMap<>(Map.of("item", 0L, "placed", 0L, "shipped", 0L));
    private final List<String> rows = new ArrayList<>();
    private long rejected;

    ReferenceFact(RandomStar star, Map<NaturalKey, Member> members) {
        this.star = star;
        this.members = members;
        filtered.putAll(star.saleRules() ? Map.of("sold", 0L, "priced", 0L) : Map.of());
    }

    /** Each row's keys, then its columns, with prices in cents. */
    List<String> rows() {
        return rows;
    }

    Ledger.Loaded load(List<Sale> sales, List<List<RandomJoins.Entry>> targets) throws Refusal {
        List<Joined> joined = Lists.map(sales, sale -> new Joined(sale, sale.orderId()));
        for (int join = 0; join < targets.size(); join++) {
            joined = join(joined, targets.get(join), star.joins().policies().get(join));
        }
        Collection<Joined> distinct = distinct(joined);
        Map<List<@Nullable Long>, List<Joined>> groups = new LinkedHashMap<>();
        long merged = 0;
        for (Joined row : distinct) {
            boolean passes = passesRules(row.sale());
            if (passes && star.factKey() != FactKey.NONE && row.sale().id() == null) {
                throw new Refusal();
            }
            Optional<List<Long>> keys = passes ? keys(row.sale()) : Optional.empty();
            if (keys.isPresent() && star.grouping() == Grouping.NONE) {
                Sale sale = row.sale();
                add(keys.get(), Arrays.asList(sale.id(), sale.units(), cents(sale), sale.orderId(), row.reached()));
            } else if (keys.isPresent()) {
                List<@Nullable Long> group = new ArrayList<>(keys.get());
                group.add(star.grouping() == Grouping.ROLES_AND_COLUMN ? row.reached() : null);
                merged += groups.containsKey(group) ? 1 : 0;
                groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(row);
            }
        }
        for (List<Joined> group : groups.values()) {
            fold(group);
        }
        return new Ledger.Loaded(
                "fact_sale",
                rows.size(),
                sales.size(),
                rows.size(),
                filtered,
                joined.size() - distinct.size(),
                rejected,
                merged,
                unknown);
    }

    private List<Joined> join(List<Joined> input, List<RandomJoins.Entry> targets, String missing) throws Refusal {
        Map<Long, RandomJoins.Entry> byId = new HashMap<>();
        for (RandomJoins.Entry target : targets) {
            if (target.id() != null && byId.put(target.id(), target) != null) {
                throw new Refusal();
            }
        }
        List<Joined> output = new ArrayList<>();
        for (Joined row : input) {
            RandomJoins.Entry match = byId.get(row.reached());
            if (match != null || row.reached() == null || missing.equals("keep")) {
                output.add(new Joined(row.sale(), match == null ? null : match.value()));
            } else if (missing.equals("reject")) {
                rejected++;
            } else {
                throw new Refusal();
            }
        }
        return output;
    }

    private Collection<Joined> distinct(List<Joined> input) throws Refusal {
        if (star.factKey() == FactKey.NONE) {
            return input;
        }
        Map<Long, Joined> winners = new HashMap<>();
        List<Joined> kept = new ArrayList<>();
        for (Joined row : input) {
            Sale sale = row.sale();
            if (sale.id() == null) {
                kept.add(row);
                continue;
            }
            Joined other = winners.get(sale.id());
            if (other != null
                    && star.factKey() == FactKey.STRICT
                    && !used(other.sale()).equals(used(sale))) {
                throw new Refusal();
            }
            if (other == null
                    || ReferenceStar.REVISIONS.compare(sale.rev(), other.sale().rev()) > 0) {
                winners.put(sale.id(), row);
            }
        }
        kept.addAll(winners.values());
        return kept;
    }

    private String used(Sale sale) {
        Long part = star.keyParts() == 1 ? null : sale.part();
        return RandomStar.line(Arrays.asList(
                sale.code(), part, sale.placed(), sale.shipped(), sale.units(), sale.price(), sale.orderId()));
    }

    private boolean passesRules(Sale sale) {
        if (!star.saleRules()) {
            return true;
        }
        boolean sold = ReferenceStar.isPositive(sale.units());
        boolean cheap = sale.price() != null && sale.price().compareTo(BigDecimal.valueOf(8)) < 0;
        if (sold && (cheap || Objects.equals(sale.units(), 1L))) {
            return true;
        }
        filtered.merge(sold ? "priced" : "sold", 1L, Long::sum);
        return false;
    }

    /** The keys of the roles that a row has by itself; empty if it is rejected. */
    private Optional<List<Long>> keys(Sale sale) throws Refusal {
        List<OptionalLong> found = found(sale);
        if (found.contains(OptionalLong.empty()) && star.missing().equals("reject")) {
            rejected++;
            return Optional.empty();
        }
        return Optional.of(settled(found));
    }

    private List<OptionalLong> found(Sale sale) {
        List<OptionalLong> found = new ArrayList<>();
        found.add(member(NaturalKey.of(star, sale.code(), sale.part())));
        found.add(day(sale.placed() == null ? null : sale.placed().toLocalDate()));
        if (!star.shipsLast()) {
            found.add(day(sale.shipped()));
        }
        return found;
    }

    private List<Long> settled(List<OptionalLong> found) throws Refusal {
        if (found.contains(OptionalLong.empty()) && star.missing().equals("fail")) {
            throw new Refusal();
        }
        return Lists.map(found, key -> key.orElse(UNKNOWN));
    }

    private void fold(List<Joined> group) throws Refusal {
        List<OptionalLong> found = found(group.get(0).sale());
        if (star.shipsLast()) {
            found.add(day(group.stream()
                    .map(row -> row.sale().shipped())
                    .filter(Objects::nonNull)
                    .max(Comparator.naturalOrder())
                    .orElse(null)));
        }
        List<@Nullable Long> columns = new ArrayList<>(List.of((long) group.size()));
        columns.addAll(aggregates(group, row -> row.sale().units()));
        columns.addAll(aggregates(group, row -> cents(row.sale())));
        columns.add(greatest(group, row -> row.sale().orderId()));
        columns.add(greatest(group, Joined::reached));
        add(settled(found), columns);
    }

    /** The count, the sum, the least and the greatest. */
    private static List<@Nullable Long> aggregates(List<Joined> group, Function<Joined, @Nullable Long> value) {
        LongSummaryStatistics all =
                group.stream().map(value).filter(Objects::nonNull).collect(Collectors.summarizingLong(Long::longValue));
        return all.getCount() == 0
                ? Arrays.asList(0L, null, null, null)
                : Arrays.asList(all.getCount(), all.getSum(), all.getMin(), all.getMax());
    }

    private static @Nullable Long greatest(List<Joined> group, Function<Joined, @Nullable Long> value) {
        return aggregates(group, value).get(3);
    }

    private void add(List<Long> keys, List<@Nullable Long> columns) {
        List<String> roles = List.of("item", "placed", "shipped");
        for (int role = 0; role < roles.size(); role++) {
            unknown.merge(roles.get(role), keys.get(role) == UNKNOWN ? 1L : 0L, Long::sum);
        }
        rows.add(RandomStar.line(keys) + "," + RandomStar.line(columns));
    }

    private static @Nullable Long cents(Sale sale) {
        return sale.price() == null ? null : sale.price().unscaledValue().longValueExact();
    }

    /** Empty for an orphan. */
    private OptionalLong member(@Nullable NaturalKey key) {
        if (key == null) {
            return OptionalLong.of(UNKNOWN);
        }
        Member member = members.get(key);
        return member == null ? OptionalLong.empty() : OptionalLong.of(member.key());
    }

    /** Empty for an orphan. */
    private OptionalLong day(@Nullable LocalDate day) {
        if (day == null) {
            return OptionalLong.of(UNKNOWN);
        }
        return star.boundedCalendar() && (day.isBefore(RandomStar.FIRST_DAY) || day.isAfter(RandomStar.LAST_DAY))
                ? OptionalLong.empty()
                : OptionalLong.of(Long.parseLong(day.format(DateTimeFormatter.BASIC_ISO_DATE)));
    }
}
