package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The joins of a {@link RandomStar}'s fact: from a sale to its order, and on to the order's shop.
 *
 * @param policies the {@code missing} of each join that the fact has, in order
 */
record RandomJoins(List<String> policies) {
    /** Sales and orders refer to the ids below this. */
    static final int IDS = 4;

    /** A row of either joined source. An order's value is the id of its shop, and a shop's is its region. */
    record Entry(@Nullable Long id, @Nullable Long value) {}

    static RandomJoins draw(Random random) {
        return new RandomJoins(Stream.generate(() -> RandomStar.pick(random, List.of("fail", "keep", "reject")))
                .limit(random.nextInt(3))
                .toList());
    }

    static String source(int join) {
        return join == 0 ? "orders" : "shops";
    }

    String sources() {
        return IntStream.range(0, policies.size())
                .mapToObj(join ->
                        source(join) + ": {path: " + source(join) + ".csv, columns: {id: integer, value: integer}}")
                .collect(Collectors.joining("\n  "));
    }

    String clause() {
        List<String> conditions = List.of("sales.order_id = orders.id", "shops.id = orders.value");
        return policies.isEmpty()
                ? ""
                : IntStream.range(0, policies.size())
                        .mapToObj(join -> source(join) + ": {by: " + conditions.get(join) + ", missing: "
                                + policies.get(join) + "}")
                        .collect(Collectors.joining(", ", "join: {", "}"));
    }

    /** The expression for the value that the last join finds. */
    String reached() {
        return policies.isEmpty() ? "order_id" : source(policies.size() - 1) + ".value";
    }

    /** NULL keys may repeat, since they join nothing. Now and then another key does. */
    List<Entry> targets(Random random, int join) {
        boolean complete = policies.get(join).equals("fail") && random.nextInt(8) > 0;
        List<@Nullable Long> ids = new ArrayList<>(Collections.nCopies(random.nextInt(3), null));
        LongStream.rangeClosed(0, IDS)
                .filter(id -> complete || id == IDS || random.nextInt(4) > 0)
                .forEach(ids::add);
        if (random.nextInt(12) == 0) {
            ids.add(ids.get(random.nextInt(ids.size())));
        }
        Collections.shuffle(ids, random);
        return Lists.map(ids, id -> new Entry(id, RandomStar.orNull(random, random.nextLong(IDS))));
    }

    static String csv(List<Entry> targets) {
        return RandomStar.csv("id,value", targets.stream().map(target -> Arrays.asList(target.id(), target.value())));
    }
}
