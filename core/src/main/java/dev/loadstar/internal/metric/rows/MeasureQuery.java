package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private record Scanned(Measure.Rows rows, ShiftedPart.Reduction reduction) {}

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
        Rel rows = united(GroupKey.columns(keys), own, scans(keys, own, listing));
        for (Fill fill : measured.fills()) {
            Rel answer = parts.share(rows);
            rows = united(
                    GroupKey.columns(keys),
                    own,
                    List.of(
                            Part.listing(answer, own.keySet()),
                            Part.listing(fill.groups(measured, parts, keys, answer), Set.of())));
        }
        return withTotals(rows, List.of(keys), Logic.number(0));
    }

    /**
     * Some groups, and the coarser ones that they fall into. Each is numbered by its level, and is NULL in the keys that this lacks.
     *
     * @param levels the keys of each, from none to those of the {@code finest} groups
     */
    public Rel withCoarser(Rel finest, List<List<GroupKey>> levels, Reference level) {
        int last = levels.size() - 1;
        List<GroupKey> keys = levels.get(last);
        List<Part> all = new ArrayList<>();
        for (int i = 0; i < last; i++) {
            List<GroupKey> kept = levels.get(i);
            Map<Reference, Expression> rest = Maps.of(
                    GroupKey.columns(Lists.filter(keys, key -> !kept.contains(key))),
                    column -> new Literal(null, column.type()));
            rest.put(level, Logic.number(i));
            List<Part> scans = Lists.concat(
                    scans(kept, own, Set.of()), i == 0 ? List.of(Part.listing(Rel.ONE_ROW, Set.of())) : List.of());
            scans.forEach(part ->
                    all.add(new Part(new Rel.Compute(part.rows(), rest), part.measures(), part.listed(), false)));
        }
        // Engines copy shared rows to each use, so the finest are read once, and repeated for each level.
        Rel repeated = Joins.inner(
                finest,
                new Rel.Rows(List.of(level), Lists.generate(last, i -> List.of(Logic.number(i + 1)))),
                List.of());
        Map<Reference, Expression> masked = new LinkedHashMap<>(Map.of(level, level));
        keys.forEach(key -> masked.put(
                key.column(),
                from(level, Lists.filter(levels, kept -> !kept.contains(key)).size(), key.column())));
        own.keySet().forEach(column -> masked.put(column, from(level, last, column)));
        all.add(Part.listing(
                new Rel.Union(
                        List.copyOf(masked.keySet()),
                        List.of(new Rel.Union.Branch(repeated, List.copyOf(masked.values())))),
                own.keySet()));
        return withTotals(united(Lists.concat(List.of(level), GroupKey.columns(keys)), own, all), levels, level);
    }

    /** A value in the rows of a level and of the finer ones. */
    private static Expression from(Expression level, int first, Expression value) {
        return Logic.onlyIf(Snippet.compile("level >= " + first, Map.of("level", level)), value);
    }

    /** Takes the rows that make groups appear. Where no measure's scan has all of those, they get a scan of their own. */
    private List<Part> scans(List<GroupKey> keys, Map<Reference, Measure> measures, Set<Measure.Rows> listing) {
        Map<Scanned, Map<Reference, Aggregate>> scans = new LinkedHashMap<>();
        measures.forEach((column, measure) -> scans.computeIfAbsent(
                        new Scanned(measure.rows(), ShiftedPart.reductionOf(measure.rows(), measure.aggregate())),
                        any -> new LinkedHashMap<>())
                .put(column, measure.aggregate()));
        Predicate<Measure.Rows> lists = rows -> rows.bridged().where().isEmpty() && listing.contains(rows.all());
        for (Measure.Rows rows : listing) {
            if (scans.keySet().stream()
                    .map(Scanned::rows)
                    .filter(lists)
                    .map(Measure.Rows::all)
                    .noneMatch(rows::equals)) {
                scans.put(new Scanned(rows, ShiftedPart.reductionOf(rows, Aggregate.ROWS)), Map.of());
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
                    shifted.rows(scanned.reduction()), aggregates.keySet(), lists ? shifted.hasBegun() : NEVER, false);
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
                new Rel.Group(scan.rows(), Joins.zip(GroupKey.columns(keys), scan.groups()), aggregates),
                aggregates.keySet(),
                lists ? ALWAYS : NEVER,
                true);
    }

    private static Rel united(List<Reference> groups, Map<Reference, Measure> measures, List<Part> all) {
        boolean listsAll =
                groups.isEmpty() || all.stream().allMatch(part -> part.listed().equals(ALWAYS));
        if (all.size() == 1 && all.get(0).isPlain() && listsAll) {
            return all.get(0).rows();
        }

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

    /** Adds each measure under {@code total()}, from the coarser group that a group of each level falls into. */
    private Rel withTotals(Rel groups, List<List<GroupKey>> levels, Expression level) {
        Map<Reference, Measure> measures = Maps.filterKeys(measured.measures(), column -> !own.containsKey(column));
        Map<List<GroupKey>, Map<Reference, Reference>> joined = new LinkedHashMap<>();
        Map<Reference, Expression> values = new LinkedHashMap<>();
        measures.forEach((column, measure) -> {
            Expression value = null;
            List<GroupKey> before = null;
            for (int i = 0; i < levels.size(); i++) {
                List<GroupKey> keys = Lists.filter(levels.get(i), measure::isTotalBy);
                Reference total = joined.computeIfAbsent(keys, any -> new LinkedHashMap<>())
                        .computeIfAbsent(column, parts::like);
                if (!keys.equals(before)) {
                    value = value == null
                            ? total
                            : Logic.choice(Snippet.compile("level >= " + i, Map.of("level", level)), total, value);
                }
                before = keys;
            }
            Expression found = Objects.requireNonNull(value);
            values.put(column, measure.aggregate().counts() ? Logic.orZero(found) : found);
        });
        Rel rows = groups;
        for (Map.Entry<List<GroupKey>, Map<Reference, Reference>> total : joined.entrySet()) {
            rows = join(rows, total.getKey(), total.getValue());
        }
        return Rel.compute(rows, values);
    }

    /** Takes, by each measure's column, the one under which it is to be joined. */
    private Rel join(Rel groups, List<GroupKey> keys, Map<Reference, Reference> joined) {
        Map<Reference, Measure> measures = Maps.filterKeys(measured.measures(), joined::containsKey);
        Rel.Shared total = totals.computeIfAbsent(
                List.of(keys, measures.keySet()),
                any -> parts.share(united(
                        GroupKey.columns(keys),
                        measures,
                        Lists.map(
                                scans(keys, measures, Set.of()),
                                part -> new Part(part.rows(), part.measures(), ALWAYS, part.isPlain())))));
        Map<Reference, Reference> columns = Maps.by(GroupKey.columns(keys), parts::like);
        List<Expression> on = Lists.map(columns.entrySet(), pair -> Logic.same(pair.getValue(), pair.getKey()));
        joined.forEach((column, name) -> columns.put(name, column));
        return new Rel.Join(Rel.Join.Kind.LEFT, groups, new Rel.Shared(total.name(), columns), on);
    }
}
