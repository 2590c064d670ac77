package dev.loadstar.internal.metric.role;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists what a table reaches, for suggestions and for the pages. Longer paths can still be named. */
record Reachable(Roles roles, Table start) {
    /** Paths multiply in a snowflake, so the list stops here. */
    private static final int MOST = 2000;

    /** A path that has crossed a bridge or gone up to a parent does neither again, or it would have no end. */
    private record Place(String prefix, Table table, boolean hasBranched) {}

    /** The names of the columns, but for the surrogate keys, nearest first. */
    List<String> columns() {
        List<String> names = new ArrayList<>();
        Deque<Place> waiting = new ArrayDeque<>(List.of(new Place("", start, false)));
        while (!waiting.isEmpty() && names.size() < MOST) {
            Place next = waiting.remove();
            Table table = next.table();
            Set<String> keys = new HashSet<>(table.kind() == Table.Kind.DIMENSION ? table.primaryKey() : List.of());
            for (Roles.Way way : roles.from(table)) {
                boolean branches =
                        way.crossing().isPresent() || way.key().table().equals(table.name());
                Table target = roles.tables().get(way.key().table());
                if (way.crossing().isEmpty()) {
                    keys.add(way.key().column());
                }
                if (target != null && !(branches && next.hasBranched())) {
                    waiting.add(new Place(
                            next.prefix() + roles.nameOf(table, way) + ".", target, branches || next.hasBranched()));
                }
            }
            FactScope.visible(table).stream()
                    .map(Column::name)
                    .filter(column -> !keys.contains(column))
                    .forEach(column -> names.add(next.prefix() + column));
        }
        return names;
    }

    List<String> paths() {
        return columns().stream()
                .filter(column -> column.contains("."))
                .map(column -> column.substring(0, column.lastIndexOf('.')))
                .distinct()
                .toList();
    }

    /** What to try in the place of a name that is no column. */
    String advice(String written, Set<String> metrics) {
        List<String> all = columns();
        List<String> further = all.stream()
                .filter(column -> column.endsWith("." + written))
                .limit(4)
                .map(Values::show)
                .toList();
        List<String> ofRole = Lists.filter(all, column -> column.startsWith(written + "."));
        if (!further.isEmpty()) {
            return "Did you mean " + String.join(" or ", further) + "?";
        }
        if (!ofRole.isEmpty()) {
            return "It is a role; name one of its columns. " + Names.suggest("", ofRole);
        }
        return metrics.contains(written)
                ? "It is a metric, which can be used in `metrics`, `having` and `order`."
                : Names.suggest(written, all);
    }
}
