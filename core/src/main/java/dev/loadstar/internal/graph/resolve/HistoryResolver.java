package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.model.Word;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Resolves a dimension's {@code history}. */
record HistoryResolver(Mistakes mistakes) {
    Tracking.History resolve(List<Word> names, Pipeline pipeline, List<Formula> columns, List<Lookup> lookups) {
        Map<String, String> trackable = new LinkedHashMap<>();
        columns.stream()
                .filter(column -> !pipeline.key().contains(column) && !Hierarchy.isParentColumn(column.name()))
                .forEach(column -> trackable.put(column.name(), column.name()));
        lookups.forEach(lookup -> trackable.put(lookup.role(), lookup.keyColumn()));
        List<Formula> parent = Lists.filter(columns, column -> Hierarchy.isParentColumn(column.name()));
        Set<String> tracked = new LinkedHashSet<>();
        boolean tracksParent = false;
        for (Word name : names) {
            if (trackable.containsKey(name.text())) {
                tracked.add(trackable.get(name.text()));
            } else if (name.text().equals("all")) {
                tracked.addAll(trackable.values());
                tracksParent = true;
            } else if (name.text().equals(Hierarchy.PARENT) && !parent.isEmpty()) {
                tracksParent = true;
            } else if (pipeline.key().stream().anyMatch(part -> part.name().equals(name.text()))) {
                mistakes.add(
                        name,
                        "'" + name.text() + "' is in the natural key, so it never changes. Remove it from `history`.");
            } else {
                mistakes.addUnknown("column", name, trackable.keySet());
            }
        }
        // A column that holds the parent's key stands for the parent.
        Set<Expression> values = columns.stream()
                .filter(column -> tracked.contains(column.name()))
                .map(Formula::value)
                .collect(Collectors.toSet());
        if (tracksParent || parent.stream().map(Formula::value).anyMatch(values::contains)) {
            parent.forEach(part -> tracked.add(part.name()));
        }
        return new Tracking.History(
                List.copyOf(tracked),
                dated(pipeline, names.get(0)).map(written -> Tracking.History.moment(written, false)));
    }

    private Optional<Formula> dated(Pipeline pipeline, Word history) {
        if (pipeline.latest().isEmpty()) {
            boolean snapshots =
                    pipeline.input() instanceof Staging source && source.mode() == IncrementalMode.SNAPSHOTS;
            return snapshots
                    ? Optional.of(new Formula(Input.AS_OF.column(), Input.AS_OF, Input.AS_OF.column(), history.place()))
                    : Optional.empty();
        }
        Formula latest = pipeline.latest().get();
        if (!latest.value().type().hasDate()) {
            mistakes.add(
                    latest.place(),
                    "with `history`, `latest` dates each change, so it must be a date or a timestamp, not "
                            + latest.value().type() + ". Declare its type under the source's `columns`.");
            return Optional.empty();
        }
        return pipeline.latest();
    }
}
