package dev.loadstar.internal.query.random;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The choices of one query. Each query favours a few features and has little to spend, so all pairs of them meet in small queries. */
final class Dice {
    enum Feature {
        WITH,
        DERIVED,
        JOIN,
        SET_OPERATION,
        VALUES,
        GROUP,
        WINDOW,
        SUBQUERY,
        LIMIT,
        DISTINCT
    }

    /** Thrown for a query that nested loops would take too long over. */
    static final class TooMuchWork extends RuntimeException {}

    private static final int MOST_STEPS = 20_000;

    private final SplittableRandom random;
    private final Map<Feature, Integer> chances = new EnumMap<>(Feature.class);
    private int budget;
    private int names;
    private long steps;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        budget = between(1, 8);
        for (Feature feature : Feature.values()) {
            chances.put(
                    feature,
                    feature == Feature.WINDOW || feature == Feature.SUBQUERY ? pick(0, 25, 60) : pick(0, 10, 40));
        }
    }

    boolean adds(Feature feature) {
        boolean adds = budget > 0 && chance(chances.get(feature));
        budget -= adds ? 1 : 0;
        return adds;
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> List<T> several(int least, int most, Supplier<T> one) {
        return Stream.generate(one).limit(between(least, most)).toList();
    }

    Kind kind() {
        return chance(50) ? pick(Kind.INTEGER, Kind.INTEGER, Kind.TEXT, Kind.DECIMAL) : pick(Kind.values());
    }

    /** One that nothing else in the query has. */
    String name(String prefix) {
        return prefix + ++names;
    }

    void work(int rows) {
        steps += rows;
        if (steps > MOST_STEPS) {
            throw new TooMuchWork();
        }
    }
}
