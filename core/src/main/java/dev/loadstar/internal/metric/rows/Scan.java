package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The rows of one fact that a question aggregates for some of its measures. */
final class Scan {
    /** This is far more than anyone reads, and below every engine's limit, so all refuse the same questions. */
    private static final int MOST_JOINS = 60;

    private static final String INNER = "_rows";
    private static final Reference PLACE = new Reference(INNER, "_place", Type.INTEGER);

    private final FactScope fact;
    private final Measure.Rows rows;
    private final List<Expression> groups;
    private final List<Expression> where;
    private final Optional<Periods.Pairs> periods;
    private final Partners partners;
    /** What is read of the rows that pass {@code where}. */
    private final List<Expression> read;

    /** Takes the periods that each day counts in, if a row does not simply count in its own. */
    Scan(
            FactScope fact,
            Parts parts,
            Measure.Rows rows,
            List<Expression> groups,
            List<Expression> where,
            Collection<? extends Expression> values,
            Optional<Periods.Pairs> periods) {
        this.fact = fact;
        this.rows = rows;
        this.groups = groups;
        this.where = Lists.concat(where, rows.bridged().where());
        this.periods = periods;
        read = new ArrayList<>(values);
        rows.each().ifPresent(each -> {
            read.addAll(each.role().member());
            each.role().version().ifPresent(read::add);
            read.addAll(each.preferences());
        });
        partners = new Partners(
                fact, parts, groups, this.where, Rels.used(read), rows.bridged().allocated());
    }

    /** The groups' values in the {@link #rows}. */
    List<Expression> groups() {
        return Lists.map(groups, partners::valueOf);
    }

    Rel rows() {
        List<Expression> needed = partners.needs(Lists.concat(
                groups,
                where,
                read,
                rows.last()
                        .map(last -> Lists.<Expression>concat(last.per(), List.of(order(last))))
                        .orElse(List.of()),
                periods.map(pairs -> List.of(pairs.role().pointer())).orElse(List.of())));
        if (fact.stepsTo(needed).size()
                        + (rows.last().filter(this::isFoundApart).isPresent() ? 1 : 0)
                > MOST_JOINS) {
            throw new MetricMistake(
                    Word.asked(""),
                    "a query can follow " + MOST_JOINS + " roles from a fact at most. Use the columns of fewer roles.");
        }
        Rel own = Joins.ofFact(fact, needed);
        Rel all = periods.map(pairs -> pairs.joinedTo(own, pairs.role().pointer()))
                .orElse(own);
        Rel dated = rows.last()
                .map(last -> isFoundApart(last) ? withLastDates(all, last) : withOwnLastDates(all, last))
                .orElse(all);
        Rel kept = partners.joined(Rel.filter(dated, Lists.filter(where, condition -> !fact.crosses(condition))));
        return rows.each().map(each -> onePerMember(kept, each)).orElse(kept);
    }

    private boolean isFoundApart(Last last) {
        return last.per().isEmpty() && periods.isEmpty() && isGenerated(last);
    }

    private boolean isGenerated(Last last) {
        return fact.roles().generated(last.role().table().name()).isPresent();
    }

    /** A number that grows with the day, and is least for the unknown one. */
    private Expression order(Last last) {
        return isGenerated(last)
                ? last.role().pointer()
                : Snippet.compile(
                        "coalesce(n, -1)",
                        Map.of("n", Periods.number(fact.dayOf(last.role()).orElseThrow())));
    }

    /** A date is in one period only, so no row finds two last dates. */
    private Rel withLastDates(Rel all, Last last) {
        List<Expression> period = period(last);
        List<Expression> bounds = bounds(last);
        Reference day = last.role().pointer();
        Map<Reference, Expression> keys = new LinkedHashMap<>();
        period.forEach(value -> keys.put(new Reference(INNER, "_period" + keys.size(), value.type()), value));
        Rel lastDays = new Rel.Group(
                Rel.filter(Joins.ofFact(fact, Lists.concat(period, bounds)), bounds),
                keys,
                Map.of(Last.DAY, Aggregate.extreme(Aggregate.Kind.MAX, day)));
        return new Rel.Join(Rel.Join.Kind.LEFT, all, lastDays, List.of(Logic.equal(day, Last.DAY)));
    }

    private Rel withOwnLastDates(Rel all, Last last) {
        Expression day = order(last);
        Reference rank = new Reference(INNER, "_rank", Type.INTEGER);
        Over newestFirst = Over.ordered(
                Lists.concat(periods.map(Periods.Pairs::period).orElse(List.of()), period(last), last.per()),
                List.of(SortKey.descending(day)));
        Rel ranked = new Rel.Window(
                Rel.filter(all, bounds(last)),
                Map.of(rank, WindowCall.of(WindowCall.Function.RANK, newestFirst)),
                List.of());
        return new Rel.Compute(ranked, Map.of(Last.DAY, Logic.onlyIf(Logic.equal(rank, Logic.number(1)), day)));
    }

    /** Keeps one row for each member in a group. Equal rows go first, and what is left is ranked only if it can still differ. */
    private Rel onePerMember(Rel counted, Each each) {
        Rel members = new Rel.Group(counted, Joins.keys(Rels.used(Lists.concat(groups(), read))), Map.of());
        List<SortKey> order = Lists.concat(
                Lists.map(each.preferences(), SortKey::ascending),
                each.role().version().map(SortKey::descending).stream().toList());
        if (order.isEmpty()) {
            return members;
        }
        WindowCall place = WindowCall.of(
                WindowCall.Function.ROW_NUMBER,
                Over.ordered(Lists.concat(groups(), each.role().member()), order));
        return new Rel.Filter(
                new Rel.Window(members, Map.of(PLACE, place), List.of()), List.of(Logic.equal(PLACE, Logic.number(1))));
    }

    private List<Expression> period(Last last) {
        return Lists.filter(groups, isOfCalendar(last));
    }

    private List<Expression> bounds(Last last) {
        return new Implied(isOfCalendar(last)).by(where);
    }

    private Predicate<Expression> isOfCalendar(Last last) {
        return value -> fact.determines(last.role(), Expressions.references(value));
    }
}
