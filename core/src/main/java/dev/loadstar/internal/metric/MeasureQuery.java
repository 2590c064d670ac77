package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A row for each group, with every measure. Each fact is aggregated on its own, and the results are
 * unioned and grouped again, not joined: so no row is multiplied, and NULL is one group.
 */
final class MeasureQuery {
    private MeasureQuery() {}

    static Set<String> tables(ResolvedQuestion resolved) {
        Set<String> tables = new LinkedHashSet<>();
        for (Measure.Rows rows : parts(resolved)) {
            tables.add(rows.fact());
            new Scan(resolved, rows)
                    .joins()
                    .forEach(step -> tables.add(step.table().name()));
        }
        return tables;
    }

    /** Of the scan that has the most. */
    static int mostJoins(ResolvedQuestion resolved) {
        return parts(resolved).stream()
                .mapToInt(rows -> new Scan(resolved, rows).width())
                .max()
                .orElse(0);
    }

    static Rel rows(ResolvedQuestion resolved) {
        List<Measure.Rows> parts = parts(resolved);
        if (parts.size() == 1) {
            return part(resolved, parts.get(0));
        }
        List<Reference> groups = Lists.map(resolved.groups(), Reference.class::cast);
        List<Reference> columns = Lists.concat(groups, List.copyOf(resolved.measures.keySet()));
        Rel all = new Rel.Union(
                columns,
                Lists.map(
                        parts,
                        rows -> new Rel.Union.Branch(
                                part(resolved, rows),
                                Lists.map(
                                        columns,
                                        column -> groups.contains(column)
                                                        || Maps.get(resolved.measures, column)
                                                                .rows()
                                                                .equals(rows)
                                                ? column
                                                : new Literal(null, column.type())))));
        Map<Reference, Aggregate> only = new LinkedHashMap<>();
        Map<Reference, Expression> counts = new LinkedHashMap<>();
        resolved.measures.forEach((column, measure) -> {
            Reference found =
                    measure.aggregate().counts() ? new Reference("_found", column.column(), column.type()) : column;
            only.put(found, Aggregate.extreme(Aggregate.Kind.MAX, column));
            if (measure.aggregate().counts()) {
                counts.put(column, Logic.orZero(found));
            }
        });
        return Rel.compute(new Rel.Group(all, Maps.of(groups, column -> column), only), counts);
    }

    private static List<Measure.Rows> parts(ResolvedQuestion resolved) {
        return resolved.measures.values().stream().map(Measure::rows).distinct().toList();
    }

    /** The groups of one scan, with its measures. */
    private static Rel part(ResolvedQuestion resolved, Measure.Rows rows) {
        Scan scan = new Scan(resolved, rows);
        Map<Reference, Expression> keys = new LinkedHashMap<>();
        scan.groups().forEach(value -> keys.put((Reference) resolved.groups().get(keys.size()), value));
        Map<Reference, Measure> own = Maps.filterKeys(
                resolved.measures,
                column -> Maps.get(resolved.measures, column).rows().equals(rows));
        return new Rel.Group(scan.rows(), keys, Maps.mapValues(own, Measure::aggregate));
    }
}
