package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.query.SelectEngine;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded random queries, each with its rows by the reference. */
public final class RandomSelects {
    /** One query. Its seed makes it again by itself. */
    public record Trial(long seed, String text, List<List<Object>> rows) {}

    private static final int MOST_ROWS = 300;
    /** One query in so many fills a table, as a transform does. */
    private static final int STORED = 8;

    private final RandomTables tables = new RandomTables();
    private final List<Trial> trials;

    public RandomSelects(int count) {
        Scope scope = tables.scope();
        trials = Stream.iterate(Long.getLong("selects.seed", 1), seed -> seed + 1)
                .flatMap(seed -> trial(seed, scope).stream())
                .limit(count)
                .toList();
    }

    private static Optional<Trial> trial(long seed, Scope scope) {
        Dice dice = new Dice(seed);
        Query query = new Queries(dice).of(dice.several(1, 4, dice::kind), scope);
        try {
            return Optional.of(new Trial(seed, query.text(), query.result()))
                    .filter(trial -> trial.rows.size() <= MOST_ROWS);
        } catch (Dice.TooMuchWork tooLarge) {
            return Optional.empty();
        }
    }

    public List<Trial> trials() {
        return trials;
    }

    /** Each query that the engine answers in another way, the shortest first. */
    public List<String> differences(SelectEngine engine) throws SQLException {
        for (String name : RandomTables.NAMES) {
            engine.create(name, RandomTables.COLUMNS, tables.rows().get(name));
        }
        List<String> all = trials.stream()
                .sorted(Comparator.comparingInt(trial -> trial.text.length()))
                .flatMap(trial -> difference(trial, engine)
                        .map(found -> "seed " + trial.seed + ": " + trial.text + "\n    " + found + "\n")
                        .stream())
                .toList();
        // The rare query with many subqueries in one another is too large for every backend alike.
        List<String> wrong = Lists.filter(all, found -> !found.contains("Move a part of it into a transform"));
        return all.size() - wrong.size() > 1 + trials.size() / 100 ? all : wrong;
    }

    private static Optional<String> difference(Trial trial, SelectEngine engine) {
        List<List<Object>> rows;
        try {
            rows = RandomTables.plain(trial.seed % STORED == 0 ? engine.stored(trial.text) : engine.rows(trial.text));
        } catch (SQLException | RuntimeException failure) {
            return Optional.of(failure.toString().lines().findFirst().orElseThrow());
        }
        if (rows.size() != trial.rows.size()) {
            return Optional.of(rows.size() + " rows for " + trial.rows.size());
        }
        return IntStream.range(0, rows.size())
                .filter(i -> !rows.get(i).equals(trial.rows.get(i)))
                .mapToObj(i -> "row " + (i + 1) + " is " + rows.get(i) + " for " + trial.rows.get(i))
                .findFirst();
    }
}
