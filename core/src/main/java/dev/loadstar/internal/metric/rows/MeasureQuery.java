package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A row for each group, with every measure. Each scan is aggregated on its own, and the results are
 * unioned and grouped again, not joined: so no row is multiplied, and NULL is one group.
 */
public final class MeasureQuery {
    private static final Reference LISTED = new Reference("_found", "_listed", Type.INTEGER);
    private static final Expression ALWAYS = Logic.number(1);
    private static final Expression NEVER = new Literal(null, Type.INTEGER);

    /** The measures that one scan can give. */
    private record Scanned(Measure.Rows rows, Optional<List<Expression>> reduced) {}

    /**
     * Some groups, with some of the measures.
     *
     * @param listed NULL in a group that these rows do not make appear
     * @param isPlain whether it is one grouping of the fact's rows, and so needs no other if it is alone
     */
    private record Part(Rel rows, Set<Reference> measures, Expression listed, boolean isPlain) {
        static Part listing(Rel rows, Set<Reference> measures) {
            return new Part(rows, measures, ALWAYS, false);
        }
    }

    private final Measured measured;
    private final Parts parts;
    private final LastDays lastDays;
    private final Map<Reference, Measure> own;
    private final Map<List<Object>, Rel.Shared> totals = new HashMap<>();

    /** What it shares goes into {@code parts}. */
    public MeasureQuery(Measured measured, Parts parts) {
        this.measured = measured;
        this.parts = parts;
        lastDays = new LastDays(parts);
        own = Maps.filterKeys(
                measured.measures(),
                column -> Maps.get(measured.measures(), column).total().isEmpty());
    }

    /** The groups that appear. */
    public Rel rows(List<GroupKey> keys) {
        Set<Measure.Rows> listing = new LinkedHashSet<>(Lists.map(
                measured.listing(),
                column -> Maps.get(measured.measures(), column).rows().all()));
        Rel rows = united(keys, own, scans(keys, own, listing));
        for (Fill fill : measured.fills()) {
            Rel answer = parts.share(rows);
            rows = united(
                    keys,
                    own,
                    List.of(
                            Part.listing(answer, own.keySet()),
                            Part.listing(fill.groups(measured, parts, keys, answer), Set.of())));
        }
        return withTotals(rows, keys);
    }

    /** The groups that some finer ones fall into. */
    public Rel above(Rel finer, List<GroupKey> keys) {
        Part wanted = Part.listing(new Rel.Group(finer, Joins.keys(GroupKey.columns(keys)), Map.of()), Set.of());
        return withTotals(united(keys, own, Lists.concat(scans(keys, own, Set.of()), List.of(wanted))), keys);
    }

    /** Takes the rows that make groups appear. Where no measure's scan has all of those, they get a scan of their own. */
    private List<Part> scans(List<GroupKey> keys, Map<Reference, Measure> measures, Set<Measure.Rows> listing) {
        Map<Scanned, Map<Reference, Aggregate>> scans = new LinkedHashMap<>();
        measures.forEach((column, measure) -> scans.computeIfAbsent(
                        new Scanned(measure.rows(), ShiftedPart.reducedBy(measure)), any -> new LinkedHashMap<>())
                .put(column, measure.aggregate()));
        Predicate<Measure.Rows> lists = rows -> rows.bridged().where().isEmpty() && listing.contains(rows.all());
        for (Measure.Rows rows : listing) {
            if (scans.keySet().stream()
                    .map(Scanned::rows)
                    .filter(lists)
                    .map(Measure.Rows::all)
                    .noneMatch(rows::equals)) {
                scans.put(
                        new Scanned(rows, ShiftedPart.reducedBy(new Measure(rows, Aggregate.ROWS, Optional.empty()))),
                        Map.of());
            }
        }
        return Lists.map(
                scans.entrySet(),
                scan -> part(
                        keys,
                        scan.getKey(),
                        scan.getValue(),
                        lists.test(scan.getKey().rows())));
    }

    private Part part(List<GroupKey> keys, Scanned scanned, Map<Reference, Aggregate> aggregates, boolean lists) {
        Measure.Rows rows = scanned.rows();
        if (rows.shift().isPresent()) {
            ShiftedPart shifted = new ShiftedPart(measured, parts, lastDays, keys, rows, aggregates);
            return new Part(
                    shifted.rows(scanned.reduced()), aggregates.keySet(), lists ? shifted.hasBegun() : NEVER, false);
        }
        Scan scan = new Scan(
                measured.fact(rows.fact()),
                parts,
                rows,
                Lists.map(keys, key -> key.in(rows.fact())),
                measured.conditions(rows.fact()),
                aggregates.values(),
                Optional.empty());
        return new Part(
                new Rel.Group(scan.rows(), Joins.keys(GroupKey.columns(keys), scan.groups()), aggregates),
                aggregates.keySet(),
                lists ? ALWAYS : NEVER,
                true);
    }

    private static Rel united(List<GroupKey> keys, Map<Reference, Measure> measures, List<Part> all) {
        boolean listsAll =
                keys.isEmpty() || all.stream().allMatch(part -> part.listed().equals(ALWAYS));
        if (all.size() == 1 && all.get(0).isPlain() && listsAll) {
            return all.get(0).rows();
        }
        List<Reference> groups = GroupKey.columns(keys);
        Rel union = new Rel.Union(
                Lists.concat(groups, List.copyOf(measures.keySet()), List.of(LISTED)),
                Lists.map(
                        all,
                        part -> new Rel.Union.Branch(
                                part.rows(),
                                Lists.concat(
                                        groups,
                                        Lists.map(
                                                measures.keySet(),
                                                column -> part.measures().contains(column)
                                                        ? column
                                                        : new Literal(null, column.type())),
                                        List.of(part.listed())))));
        Map<Reference, Aggregate> only = new LinkedHashMap<>();
        Map<Reference, Expression> counts = new LinkedHashMap<>();
        measures.forEach((column, measure) -> {
            Reference found = measure.aggregate().counts()
                    ? new Reference(LISTED.relation(), column.column(), column.type())
                    : column;
            only.put(found, Aggregate.extreme(Aggregate.Kind.MAX, column));
            if (measure.aggregate().counts()) {
                counts.put(column, Logic.orZero(found));
            }
        });
        Reference appears = new Reference(LISTED.relation(), "_appears", Type.INTEGER);
        only.put(appears, Aggregate.extreme(Aggregate.Kind.MAX, LISTED));
        Rel grouped = new Rel.Group(union, Joins.keys(groups), only);
        return Rel.compute(Rel.filter(grouped, listsAll ? List.of() : List.of(Logic.equal(appears, ALWAYS))), counts);
    }

    /** Adds each measure under {@code total()}, from the coarser group that a group falls into. */
    private Rel withTotals(Rel groups, List<GroupKey> keys) {
        Map<List<GroupKey>, Map<Reference, Measure>> byKeys = new LinkedHashMap<>();
        measured.measures()
                .forEach((column, measure) -> measure.total()
                        .ifPresent(named -> byKeys.computeIfAbsent(
                                        Lists.filter(
                                                keys,
                                                key -> key.written(measure.rows()
                                                                        .fact())
                                                                instanceof Reference value
                                                        && named.contains(value)),
                                        any -> new LinkedHashMap<>())
                                .put(column, measure)));
        Rel rows = groups;
        for (Map.Entry<List<GroupKey>, Map<Reference, Measure>> level : byKeys.entrySet()) {
            rows = withTotal(rows, level.getKey(), level.getValue());
        }
        return rows;
    }

    private Rel withTotal(Rel groups, List<GroupKey> keys, Map<Reference, Measure> measures) {
        Rel.Shared total = totals.computeIfAbsent(
                List.of(keys, measures.keySet()),
                any -> parts.share(united(
                        keys,
                        measures,
                        Lists.map(
                                scans(keys, measures, Set.of()),
                                part -> new Part(part.rows(), part.measures(), ALWAYS, part.isPlain())))));
        Map<Reference, Reference> columns = Maps.by(GroupKey.columns(keys), parts::like);
        List<Expression> on = Lists.map(columns.entrySet(), pair -> Logic.same(pair.getValue(), pair.getKey()));
        Map<Reference, Expression> values = new LinkedHashMap<>();
        measures.forEach((column, measure) -> {
            Reference joined = parts.like(column);
            columns.put(joined, column);
            values.put(column, measure.aggregate().counts() ? Logic.orZero(joined) : joined);
        });
        return new Rel.Compute(
                new Rel.Join(Rel.Join.Kind.LEFT, groups, new Rel.Shared(total.name(), columns), on), values);
    }
}
