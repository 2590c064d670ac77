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
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.expression.time.ClockChanges;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model's metrics over a star's tables. Each is resolved when it is first needed, so one that the warehouse is not
 * yet built for stops only the questions that use it. Not thread-safe.
 */
public final class Metrics {
    /** The relation whose columns are the measures. */
    static final String MEASURED = "g";

    private static final int DEEPEST = 50;

    private final Model model;
    private final Map<String, Table> tables;
    private final Map<String, MetricModel> written = new LinkedHashMap<>();
    private final Map<String, Expression> resolved = new HashMap<>();
    private final Map<String, MetricMistake> refused = new HashMap<>();
    private final Map<String, Set<String>> warnings = new HashMap<>();
    private final Set<String> resolving = new LinkedHashSet<>();
    private final List<Measure> measures = new ArrayList<>();
    private final MetricInstants instants = new MetricInstants();

    public Metrics(Model model, Collection<Table> star) {
        this.model = model;
        tables = star.stream().collect(Collectors.toMap(Table::name, table -> table));
        model.metrics().forEach(metric -> written.put(metric.name().text(), metric));
    }

    /** Adds to the model's mistakes all that is wrong with its metrics and its saved questions, and gives their warnings. */
    List<String> check() {
        List<String> noted = new ArrayList<>();
        try {
            new MetricMistake.Collector()
                    .each(model.metrics(), metric -> value(metric.name()))
                    .each(
                            model.queries(),
                            query -> query.question()
                                    .ifPresent(question -> noted.addAll(
                                            Lists.map(new ResolvedQuestion(this, question).warnings, query::about))))
                    .throwIfAny();
        } catch (MetricMistake e) {
            e.addTo(model.mistakes());
        }
        return noted;
    }

    /**
     * The SQL of a question.
     *
     * @throws LoadstarException if it names what is not there, or what one of its facts cannot reach
     */
    public CompiledQuestion compile(Question question) {
        return explained(() -> new CompiledQuestion(new ResolvedQuestion(this, question)));
    }

    /** What the answer to a question leaves out. */
    public Coverage coverage(Question question) {
        return explained(() -> new Coverage(new ResolvedQuestion(this, question), model));
    }

    /** The tables that a metric is aggregated from. */
    public List<String> factsOf(String metric) {
        return explained(() -> measuresIn(value(Word.asked(metric)))
                .map(measure -> measure.rows().fact())
                .distinct()
                .toList());
    }

    /** The columns that a sum or an average takes its value from; none for an aggregate that repeats do not change. */
    static List<Reference> summedColumns(Expression.Aggregate aggregate) {
        return Aggregation.countsRepeats(aggregate) ? Aggregation.columnsOf(aggregate) : List.of();
    }

    /** The columns that a value comes from, without those that only a condition reads. */
    static List<Reference> valueColumns(Expression value) {
        return Aggregation.columnsOf(value);
    }

    /** For each of a metric's sums and averages of its fact's own columns, those columns. */
    List<List<String>> summedColumns(Word metric) {
        return measuresIn(value(metric))
                .map(Measure::aggregate)
                .filter(Aggregation::countsRepeats)
                .map(Aggregation::columnsOf)
                .filter(columns ->
                        columns.stream().allMatch(column -> column.relation().equals(FactScope.OWN)))
                .map(columns -> Lists.map(columns, Reference::column))
                .toList();
    }

    /** The columns that all of these metrics can be grouped and filtered by together. */
    public List<Heading> groupings(List<String> names) {
        List<FactScope> facts = names.stream()
                .flatMap(name -> factsOf(name).stream())
                .distinct()
                .map(this::scope)
                .toList();
        Map<List<Reference>, Heading> shared = new LinkedHashMap<>();
        for (String column : facts.stream()
                .flatMap(fact -> fact.spellings(facts.size() > 1).stream())
                .distinct()
                .toList()) {
            try {
                ByColumn grouping = ByColumn.of(Word.asked(column), facts);
                shared.putIfAbsent(List.copyOf(grouping.columns().values()), Heading.grouping(column, grouping.type()));
            } catch (MetricMistake notShared) {
                // It is left off the list.
            }
        }
        return List.copyOf(shared.values());
    }

    private <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (MetricMistake e) {
            throw e.failure(model.mistakes());
        }
    }

    Set<String> names() {
        return written.keySet();
    }

    FactScope scope(String table) {
        return new FactScope(Objects.requireNonNull(tables.get(table)), tables, model.timezone(), written.keySet());
    }

    Heading heading(Word name) {
        Expression value = value(name);
        MetricModel metric = Objects.requireNonNull(written.get(name.text()));
        return new Heading(
                name.text(),
                value.type(),
                true,
                metric.format(),
                metric.description(),
                measuresIn(value).map(Measure::aggregate).anyMatch(Expression.Aggregate::isInexact));
    }

    /** Of a metric that is resolved, and of those that it is built on. */
    Set<String> warnings(String metric) {
        return Objects.requireNonNull(warnings.get(metric));
    }

    Measure measure(Reference column) {
        return measures.get(Integer.parseInt(column.column().substring(2)) - 1);
    }

    private Stream<Measure> measuresIn(Expression value) {
        return Expressions.references(value).stream().map(this::measure);
    }

    /** A metric as an expression over measures. */
    Expression value(Word name) {
        MetricModel metric = written.get(name.text());
        if (metric == null) {
            throw MetricMistake.unknown("metric", name, written.keySet());
        }
        if (refused.containsKey(name.text())) {
            throw refused.get(name.text());
        }
        if (!resolved.containsKey(name.text())) {
            if (resolving.size() >= DEEPEST) {
                throw new MetricMistake(
                        metric.name(),
                        "metrics are built on one another more than " + DEEPEST + " deep. Write some of them out.");
            }
            if (!resolving.add(name.text())) {
                throw new MetricMistake(
                        metric.name(),
                        "these metrics use one another in a circle: "
                                + resolving.stream()
                                        .dropWhile(other -> !other.equals(name.text()))
                                        .collect(Collectors.joining(" -> "))
                                + " -> " + name.text() + ".");
            }
            try {
                resolved.put(name.text(), resolve(metric));
            } catch (MetricMistake e) {
                refused.put(name.text(), e);
                throw e;
            } finally {
                resolving.remove(name.text());
            }
        }
        return Objects.requireNonNull(resolved.get(name.text()));
    }

    private Expression resolve(MetricModel metric) {
        Word text = metric.value().orElseThrow(() -> new MetricMistake(List.of()));
        Set<String> noted = new LinkedHashSet<>();
        warnings.put(metric.name().text(), noted);
        Expression value = metric.fact().isPresent()
                ? aggregated(metric, metric.fact().get(), text, noted)
                : derived(metric, text, noted);
        if (Expressions.references(value).isEmpty()) {
            throw new MetricMistake(
                    text, "a metric needs an aggregate of its `fact`, such as count(*), or another metric.");
        }
        if (metric.format().isPresent() && !value.type().isNumber()) {
            throw new MetricMistake(
                    metric.name(), "`format` is for numbers, and this metric gives " + value.type() + ". Remove it.");
        }
        return value;
    }

    private Expression derived(MetricModel metric, Word text, Set<String> noted) {
        Scope scope = inZone(name -> {
            if (name.qualifier().isPresent() || !written.containsKey(name.name())) {
                throw new ExpressionMistake(
                        name.offset(),
                        "unknown metric " + Values.show(name.name()) + ". "
                                + Names.suggest(name.name(), written.keySet())
                                + " To use a fact's columns, write {fact: ..., value: ...}.");
            }
            Expression used = value(Word.asked(name.name()));
            noted.addAll(warnings(name.name()));
            return instants.standIn(name.name(), used);
        });
        Expression value = type(text, Type.INTEGER, noted, scope);
        if (!Expressions.aggregates(value).isEmpty()) {
            throw new MetricMistake(text, "an aggregate needs a fact's rows. Write {fact: ..., value: ...}.");
        }
        return withOffsets(metric, value, scope, instants::writtenOut);
    }

    private Expression aggregated(MetricModel metric, Word name, Word text, Set<String> noted) {
        FactScope fact = fact(name);
        Expression value =
                MetricMistake.in(text, () -> ClockChanges.follow(Typer.type(Parser.parse(text.text()), fact), fact));
        noted.addAll(Warnings.of(text, fact));
        Optional<Expression> where = metric.where().map(condition -> rowCondition(condition, fact, noted));
        Aggregation aggregation = new Aggregation(model, metric, fact, where);
        return withOffsets(metric, value, fact, part -> aggregation.over(part, this::columnOf));
    }

    /** A value over measures. A timestamp's offset is kept for the metrics that are built on it. */
    private Expression withOffsets(
            MetricModel metric, Expression value, Scope scope, UnaryOperator<Expression> overMeasures) {
        Expression measured = overMeasures.apply(value);
        new Instants(scope)
                .kept(value)
                .ifPresent(kept -> instants.add(metric.name().text(), measured, overMeasures.apply(kept)));
        return measured;
    }

    private FactScope fact(Word name) {
        List<String> facts = Lists.map(model.facts(), fact -> fact.name().text());
        if (!facts.contains(name.text())) {
            throw MetricMistake.unknown("fact", name, facts);
        }
        String table = TableNames.fact(name.text());
        if (!tables.containsKey(table)) {
            // A fact that has a mistake has no table either, and one message is enough.
            throw model.mistakes().isEmpty()
                    ? new MetricMistake(name, table + " is not in the warehouse yet. Run `loadstar build`.")
                    : new MetricMistake(List.of());
        }
        return scope(table);
    }

    private Reference columnOf(Measure measure) {
        if (!measures.contains(measure)) {
            measures.add(measure);
        }
        return new Reference(
                MEASURED,
                "_m" + (measures.indexOf(measure) + 1),
                measure.aggregate().type());
    }

    Expression rowCondition(Word text, FactScope fact, Set<String> noted) {
        return condition(
                text,
                fact,
                noted,
                "`where` is tested on each row, so it cannot hold an aggregate. Test a metric in `having`.");
    }

    Expression condition(Word text, Scope scope, Set<String> noted, String againstAggregates) {
        Expression condition = type(text, Type.BOOLEAN, noted, scope);
        if (!Expressions.aggregates(condition).isEmpty()) {
            throw new MetricMistake(text, againstAggregates);
        }
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw new MetricMistake(
                    text, "this must be a condition, such as `amount > 0`, but it gives " + condition.type() + ".");
        }
        return condition;
    }

    /** Adds its warnings to {@code noted}. */
    private Expression type(Word text, Type expected, Set<String> noted, Scope names) {
        Scope scope = inZone(names);
        Expression value = MetricMistake.in(
                text, () -> ClockChanges.follow(Typer.type(Parser.parse(text.text()), scope, expected), scope));
        noted.addAll(Warnings.of(text, scope));
        return value;
    }

    private Scope inZone(Scope names) {
        return new Scope() {
            @Override
            public Expression resolve(Name name) {
                return names.resolve(name);
            }

            @Override
            public ZoneId timezone() {
                return model.timezone();
            }

            @Override
            public boolean hasOffsets(Reference timestamp) {
                return MetricInstants.isStandIn(timestamp) || names.hasOffsets(timestamp);
            }
        };
    }
}
