package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A question with every name resolved. All that follows the grouping is an expression over {@link Metrics#MEASURED}. */
final class ResolvedQuestion {
    private static final Pattern DIRECTED = Pattern.compile("(?is)(.*?\\S)\\s(asc|desc)");

    /** These are far more than anyone reads, and below every engine's limits, so all refuse the same questions. */
    private static final int MOST_COLUMNS = 200;

    private static final int MOST_AGGREGATES = 1000;
    private static final int MOST_JOINS = 60;

    /** One part of an order. */
    record Key(Expression value, boolean descending) {}

    /** How many rows are kept among those that share some columns. */
    record Top(long n, List<Expression> per, Key of) {}

    final Question question;
    final Metrics metrics;
    final List<Heading> headings = new ArrayList<>();

    /** A value for each heading. */
    final List<Expression> shown = new ArrayList<>();

    final List<ByColumn> groupings = new ArrayList<>();
    final Map<String, List<Expression>> where = new LinkedHashMap<>();
    final List<Expression> having = new ArrayList<>();
    final List<Key> order = new ArrayList<>();
    final Optional<Top> top;

    /** By their columns, the measures that any part of it needs. */
    final Map<Reference, Measure> measures = new LinkedHashMap<>();

    final Set<String> warnings = new LinkedHashSet<>();

    private final List<FactScope> facts;

    ResolvedQuestion(Metrics metrics, Question question) {
        this.metrics = metrics;
        this.question = question;
        refuseMalformed();
        new MetricMistake.Collector().each(question.metrics(), this::use).throwIfAny();
        // A metric that is not shown may bring a fact of its own, which has to reach the columns too.
        Stream.of(question.order().stream(), question.top().flatMap(Question.Top::of).stream())
                .flatMap(words -> words.map(ResolvedQuestion::undirected))
                .filter(name -> isMetric(name.text()))
                .forEach(this::use);
        question.having()
                .forEach(text -> MetricMistake.in(text, () -> Parser.names(text.text())).stream()
                        .filter(name -> name.qualifier().isEmpty() && isMetric(name.name()))
                        .forEach(name -> use(Word.asked(name.name()))));
        facts = measures.values().stream()
                .map(measure -> measure.rows().fact())
                .distinct()
                .map(metrics::scope)
                .toList();
        facts.forEach(fact -> where.put(fact.fact().name(), new ArrayList<>()));
        new MetricMistake.Collector()
                .each(question.by(), this::group)
                .each(question.where(), text -> narrow(fact -> metrics.rowCondition(text, fact, warnings)))
                .each(question.filters(), filter -> narrow(fact -> Filters.condition(filter, fact)))
                .throwIfAny();
        question.metrics().forEach(name -> show(name, metrics.heading(name), metrics.value(name)));
        String noAggregate = "`having` tests metrics by their names. Give this aggregate one under `metrics`.";
        new MetricMistake.Collector()
                .each(
                        question.having(),
                        text -> having.add(metrics.condition(text, this::inAnswer, warnings, noAggregate)))
                .each(question.order(), text -> order.add(key(text, false)))
                .throwIfAny();
        top = question.top().map(this::top);
        refuseOversized();
        question.filters().forEach(filter -> facts.forEach(fact -> warnings.addAll(Warnings.of(filter, fact))));
        warnings.addAll(Warnings.of(groupings));
    }

    /** The columns of the groups. */
    List<Expression> groups() {
        return shown.subList(0, groupings.size());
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

    private void refuseOversized() {
        if (measures.size() > MOST_AGGREGATES) {
            throw new MetricMistake(
                    question.metrics().get(0),
                    "a query can need " + MOST_AGGREGATES + " aggregates at most, and this one needs " + measures.size()
                            + ". Ask for its metrics apart.");
        }
        if (MeasureQuery.mostJoins(this) > MOST_JOINS) {
            throw new MetricMistake(
                    question.metrics().get(0),
                    "a query can follow " + MOST_JOINS + " roles from a fact at most. Use the columns of fewer roles.");
        }
    }

    /** A {@code by} column hides a metric of the same name. */
    private boolean isMetric(String name) {
        return metrics.names().contains(name)
                && question.by().stream()
                        .noneMatch(column -> column.text().strip().equals(name));
    }

    private void use(Word metric) {
        Expressions.references(metrics.value(metric)).forEach(column -> measures.put(column, metrics.measure(column)));
        warnings.addAll(metrics.warnings(metric.text()));
    }

    private void group(Word name) {
        ByColumn grouping = ByColumn.of(name, facts);
        show(
                name,
                Heading.grouping(grouping.name(), grouping.type()),
                new Reference(Metrics.MEASURED, "_b" + (groupings.size() + 1), grouping.type()));
        groupings.add(grouping);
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

    private void narrow(Function<FactScope, Expression> condition) {
        List<Expression> conditions = Lists.map(facts, condition);
        for (int i = 0; i < facts.size(); i++) {
            Objects.requireNonNull(where.get(facts.get(i).fact().name())).add(conditions.get(i));
        }
    }

    private Expression inAnswer(Name name) {
        String written = name.dotted();
        if (isMetric(written)) {
            return metrics.value(Word.asked(written));
        }
        return grouped(written)
                .orElseThrow(() -> new ExpressionMistake(
                        name.offset(),
                        Values.show(written) + " is neither a metric nor one of the `by` columns. "
                                + Names.suggest(written, Lists.concat(List.copyOf(metrics.names()), groupNames()))));
    }

    private List<String> groupNames() {
        return Lists.map(groupings, ByColumn::name);
    }

    /** The {@code by} column of a name, however either of them spells its role. */
    private Optional<Expression> grouped(String name) {
        try {
            Map<String, Reference> columns =
                    ByColumn.of(Word.asked(name), facts).columns();
            return IntStream.range(0, groupings.size())
                    .filter(i -> groupings.get(i).columns().equals(columns))
                    .mapToObj(shown::get)
                    .findFirst();
        } catch (MetricMistake noSuchColumn) {
            return Optional.empty();
        }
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

    private Top top(Question.Top written) {
        List<Expression> per = Lists.map(
                written.per(),
                name -> grouped(name.text())
                        .orElseThrow(() -> new MetricMistake(
                                name,
                                "`per` takes some of the `by` columns, and " + Values.show(name.text())
                                        + " is not one. "
                                        + Names.suggest(name.text(), groupNames()))));
        return new Top(
                written.n(), per, key(written.of().orElse(question.metrics().get(0)), true));
    }
}
