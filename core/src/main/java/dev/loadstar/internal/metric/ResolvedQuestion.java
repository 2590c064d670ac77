package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.rows.Fill;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.metric.rows.Measured;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A question with every name resolved. All that follows the grouping is an expression over {@link Measures#RELATION}. */
final class ResolvedQuestion {
    private static final Pattern DIRECTED = Pattern.compile("(?is)(.*?\\S)\\s(asc|desc)");

    /** These are far more than anyone reads, and below every engine's limits, so all refuse the same questions. */
    private static final int MOST_COLUMNS = 200;

    private static final int MOST_AGGREGATES = 1000;

    /** One part of an order. */
    record Key(Expression value, boolean descending) {}

    /** How many rows are kept among those that share some columns. */
    record Top(long n, List<Expression> per, Key of, boolean keepsTies) {}

    final Question question;
    final Metrics metrics;
    final List<Heading> headings = new ArrayList<>();
    /** A value for each heading. */
    final List<Expression> shown = new ArrayList<>();

    final Groupings groupings;
    final Measured measured;
    final List<Expression> having = new ArrayList<>();
    final List<Key> order = new ArrayList<>();
    final Optional<Top> top;
    final Set<String> warnings = new LinkedHashSet<>();

    /** By its column, the first metric to need each measure. */
    private final Map<Reference, Word> users = new LinkedHashMap<>();

    private final Set<String> groupNames;
    private final AskedFacts facts;
    private final Map<String, List<Expression>> where = new LinkedHashMap<>();

    ResolvedQuestion(Metrics ofModel, Question question) {
        this.question = question;
        List<Named> asked = Lists.map(question.metrics(), Named::metric);
        metrics = ofModel.with(asked);
        List<Word> names = Lists.map(asked, Named::name);
        refuseMalformed();
        groupNames = Set.copyOf(
                Lists.map(question.by(), text -> Named.grouping(text).name().text()));
        new MetricMistake.Collector().each(names, this::use).throwIfAny();
        Set<Reference> listing = new LinkedHashSet<>(users.keySet());
        useUnshown();
        Map<String, String> needed = new LinkedHashMap<>();
        users.forEach((column, metric) ->
                needed.putIfAbsent(metrics.measures().of(column).rows().fact(), metric.text()));
        facts = new AskedFacts(metrics, needed);
        needed.keySet().forEach(fact -> where.put(fact, new ArrayList<>()));
        groupings = new Groupings(facts);
        new MetricMistake.Collector()
                .each(question.by(), this::group)
                .each(
                        question.where(),
                        text -> narrow(text, fact -> metrics.phrases().rowCondition(text, fact, warnings)))
                .each(
                        question.filters(),
                        filter -> narrow(Word.asked(filter.column()), fact -> Filters.condition(filter, fact)))
                .throwIfAny();
        names.forEach(name -> show(name, metrics.heading(name), metrics.value(name)));
        String noAggregate = "`having` tests metrics by their names. Give this aggregate one under `metrics`.";
        new MetricMistake.Collector()
                .each(
                        question.having(),
                        text -> having.add(metrics.phrases().condition(text, this::inAnswer, warnings, noAggregate)))
                .each(question.order(), text -> order.add(key(text, false)))
                .throwIfAny();
        top = question.top().map(written -> top(written, names.get(0)));
        Map<Reference, Measure> measures = Maps.of(users.keySet(), this::settled);
        // A plain metric that is not shown still brings its fact's groups, as it may be what `having` looks for.
        listing.addAll(Lists.filter(
                measures.keySet(),
                column -> Maps.get(measures, column).total().isEmpty()
                        && Maps.get(measures, column).rows().shift().isEmpty()));
        measured = new Measured(
                Maps.of(needed.keySet(), metrics::scope),
                where,
                measures,
                listing,
                Lists.flatMap(question.fill(), this::fill));
        question.filters().forEach(filter -> facts.all().forEach(fact -> warnings.addAll(Warnings.of(filter, fact))));
        warnings.addAll(Warnings.of(groupings));
    }

    /** The columns of the groups. */
    List<Expression> groups() {
        return shown.subList(0, groupings.keys.size());
    }

    /** Names mean the same in each of a question's facts, so the first can speak for all. */
    FactScope firstFact() {
        return facts.all().get(0);
    }

    private void refuseMalformed() {
        if (question.metrics().isEmpty()) {
            throw new MetricMistake(Word.asked(""), "a query needs a metric. " + Names.suggest("", metrics.names()));
        }
        if (question.metrics().size() + question.by().size() > MOST_COLUMNS) {
            throw new MetricMistake(
                    question.metrics().get(0), "a query can have " + MOST_COLUMNS + " columns at most.");
        }
        if (question.limit().filter(rows -> rows < 0).isPresent()
                || question.top().filter(kept -> kept.n() < 1).isPresent()) {
            throw new MetricMistake(Word.asked(""), "a limit must be 0 or more, and the `n` of `top` 1 or more.");
        }
    }

    /** A metric that is not shown may bring a fact of its own, which has to reach the columns too. */
    private void useUnshown() {
        Stream.of(question.order().stream(), question.top().flatMap(Question.Top::of).stream())
                .flatMap(words -> words.map(ResolvedQuestion::undirected))
                .filter(name -> isMetric(name.text()))
                .forEach(this::use);
        question.having()
                .forEach(text -> MetricMistake.in(text, () -> Parser.names(text.text())).stream()
                        .filter(name -> name.qualifier().isEmpty() && isMetric(name.name()))
                        .forEach(name -> use(new Word(name.name(), text.placeOf(name.offset()), false))));
        if (users.size() > MOST_AGGREGATES) {
            throw new MetricMistake(
                    question.metrics().get(0),
                    "a query can need " + MOST_AGGREGATES + " aggregates at most, and this one needs " + users.size()
                            + ". Ask for its metrics apart.");
        }
    }

    /** A {@code by} column hides a metric of the same name. */
    private boolean isMetric(String name) {
        return metrics.names().contains(name) && !groupNames.contains(name);
    }

    private void use(Word metric) {
        Expressions.references(metrics.value(metric)).forEach(column -> users.putIfAbsent(column, metric));
        warnings.addAll(metrics.warnings(metric.text()));
    }

    private void group(Word text) {
        groupings.add(text, metrics.phrases(), warnings);
        int last = groupings.keys.size() - 1;
        Reference column = groupings.keys.get(last).column();
        if (question.totals() && column.type().equals(Type.DOUBLE)) {
            throw new MetricMistake(
                    text,
                    "with totals, a `by` column is shown as text, and a double has none that every backend agrees on. Cast it to a decimal.");
        }
        show(text, Heading.grouping(groupings.names.get(last), question.totals() ? Type.TEXT : column.type()), column);
    }

    private void show(Word name, Heading heading, Expression value) {
        if (headings.stream().anyMatch(other -> other.name().equals(heading.name()))) {
            throw new MetricMistake(
                    name,
                    "the answer would have two columns named " + Values.show(heading.name()) + ". Leave one out.");
        }
        headings.add(heading);
        shown.add(value);
    }

    private void narrow(Word text, Function<FactScope, Expression> condition) {
        facts.each(text, "filtered", condition)
                .forEach((fact, met) -> Maps.get(where, fact).add(met));
    }

    /** A measure as this question's groups and conditions have it. */
    private Measure settled(Reference column) {
        Measure measure = metrics.measures().of(column);
        Word metric = Maps.get(users, column);
        String table = measure.rows().fact();
        FactScope fact = metrics.scope(table);
        List<Expression> conditions = Lists.flatMap(Maps.get(where, table), Logic::conjuncts);
        measure.total()
                .ifPresent(columns -> columns.forEach(within -> groupings.require(metric, fact, within, conditions)));
        return measure.rows().shift().isEmpty()
                ? measure
                : new CalendarChoice(
                                metric,
                                fact,
                                Lists.concat(Lists.map(groupings.keys, key -> key.written(table)), conditions),
                                warnings)
                        .settled(measure);
    }

    /** None for the dimension that every metric counts the members of, since those all have rows. */
    private List<Fill> fill(Word role) {
        return facts.all().stream()
                .filter(fact -> !fact.isItself(role))
                .limit(1)
                .map(fact -> {
                    Fill fill = new Fill(fact, fact.path(role));
                    if (groupings.keys.stream().noneMatch(fill::takes)) {
                        throw new MetricMistake(
                                role,
                                "`fill` adds the members of " + role.text()
                                        + " that have no rows, so group by one of its columns.");
                    }
                    return fill;
                })
                .toList();
    }

    private Expression inAnswer(Name name) {
        String written = name.dotted();
        if (isMetric(written)) {
            return metrics.value(Word.asked(written));
        }
        return groupings
                .named(written)
                .orElseThrow(() -> new ExpressionMistake(
                        name.offset(),
                        Values.show(written) + " is neither a metric nor one of the `by` columns. "
                                + Names.suggest(written, Lists.concat(List.copyOf(metrics.names()), groupings.names))));
    }

    private Key key(Word text, boolean descendingByDefault) {
        Matcher directed = DIRECTED.matcher(single(text));
        Word name = undirected(text);
        return new Key(
                MetricMistake.in(name, () -> inAnswer(Name.of(name.text()))),
                directed.matches() ? directed.group(2).equalsIgnoreCase("desc") : descendingByDefault);
    }

    private static Word undirected(Word text) {
        Matcher directed = DIRECTED.matcher(single(text));
        return new Word(directed.matches() ? directed.group(1) : single(text), text.place(), text.verbatim());
    }

    private static String single(Word text) {
        return text.text().strip().replaceAll("\\s+", " ");
    }

    private Top top(Question.Top written, Word firstMetric) {
        List<Expression> per = Lists.map(
                written.per(),
                name -> groupings
                        .named(name.text())
                        .orElseThrow(() -> new MetricMistake(
                                name,
                                "`per` takes some of the `by` columns, and " + Values.show(name.text())
                                        + " is not one. " + Names.suggest(name.text(), groupings.names))));
        return new Top(
                written.n(),
                per,
                written.of().map(of -> key(of, true)).orElse(new Key(metrics.value(firstMetric), true)),
                written.keepsTies());
    }
}
