package dev.loadstar.plan;

import dev.loadstar.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What an edit of the model does to a history: it dates no change. */
record Corrections(Observations known) {
    /**
     * Gives the current versions the values of edited columns, before those are compared with anything. A row with a newer
     * date is a change in its own right, and must not overwrite what was true before it; a column that was not tracked has
     * nothing to lose.
     */
    List<Step> steps() {
        Map<Boolean, List<String>> wasTracked = known.change().edited().stream()
                .collect(Collectors.partitioningBy(known.change().before()::containsKey));
        List<Step> steps = new ArrayList<>();
        wasTracked.forEach((tracked, columns) -> {
            Sql seenBefore = tracked && known.isDated() ? Sql.of(" and m._at <= {}", known.lastSeen()) : Sql.EMPTY;
            if (!columns.isEmpty()) {
                steps.add(new Step.Execute(Sql.of(
                        "update {} as d set {}\nfrom {} m where {} and d.is_current{}",
                        known.table(),
                        Clauses.assigned(columns, "m"),
                        known.newest(),
                        known.same("d", "m"),
                        seenBefore)));
            }
        });
        return steps;
    }
}
