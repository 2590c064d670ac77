package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.Roles;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model's metrics over a star's tables. Each is resolved when it is first needed, so one that the warehouse is not
 * yet built for stops only the questions that use it. Not thread-safe.
 */
public final class Metrics {
    private static final int DEEPEST = 50;

    private final Model model;
    private final Roles roles;
    private final Phrases phrases;
    private final Map<String, MetricModel> written = new LinkedHashMap<>();
    /** The model's metrics that a question names, if this has that question's own metrics too. */
    private final List<Word> beside = new ArrayList<>();

    private final Map<String, Expression> resolved = new HashMap<>();
    private final Map<String, MetricMistake> refused = new HashMap<>();
    private final Map<String, Set<String>> warnings = new HashMap<>();
    private final Set<String> resolving = new LinkedHashSet<>();
    private final Measures measures = new Measures();
    private final MetricInstants instants = new MetricInstants();

    public Metrics(Model model, Collection<Table> star) {
        this.model = model;
        roles = new Roles(model, Maps.by(star, Table::name));
        phrases = new Phrases(model.timezone(), LocalDate.now(model.timezone()));
        model.metrics().forEach(metric -> written.put(metric.name().text(), metric));
    }

    /** These metrics and those that a question defines for itself. */
    Metrics with(List<Named> asked) {
        if (asked.stream().allMatch(metric -> metric.value().isEmpty())) {
            return this;
        }
        Metrics all = new Metrics(model, roles.tables().values());
        for (Named metric : asked) {
            if (metric.value().isEmpty()) {
                all.beside.add(metric.name());
            } else if (all.written.putIfAbsent(metric.name().text(), MetricModel.derived(metric.name(), metric.value()))
                    != null) {
                throw new MetricMistake(
                        metric.name(),
                        "there is a metric " + Values.show(metric.name().text())
                                + " already. Give this one another name.");
            }
        }
        return all;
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
                                    .ifPresent(question -> noted.addAll(Lists.map(
                                            new CompiledQuestion(new ResolvedQuestion(this, question)).warnings(),
                                            query::about))))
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
        return explained(() -> new Coverage(new ResolvedQuestion(this, question)));
    }

    /** The tables that a metric is aggregated from. */
    public List<String> factsOf(String metric) {
        return explained(() -> measures.in(value(Word.asked(metric))).stream()
                .map(measure -> measure.rows().fact())
                .distinct()
                .toList());
    }

    /** For each of a metric's sums and averages of its fact's own columns, those columns. */
    List<List<String>> summedColumns(Word metric) {
        return measures.in(value(metric)).stream()
                .map(Measure::aggregate)
                .filter(Aggregation::countsRepeats)
                .map(Aggregation::columnsOf)
                .filter(columns -> !columns.isEmpty()
                        && columns.stream().allMatch(column -> column.relation().equals(FactScope.OWN)))
                .map(columns -> Lists.map(columns, Reference::column))
                .toList();
    }

    /** The columns that all of these metrics can be grouped and filtered by together. */
    public List<Heading> groupings(List<String> names) {
        List<Named> asked = Lists.map(names, name -> Named.metric(Word.asked(name)));
        Metrics all = explained(() -> with(asked));
        Map<String, String> needed = new LinkedHashMap<>();
        asked.forEach(metric -> all.factsOf(metric.name().text())
                .forEach(fact -> needed.putIfAbsent(fact, metric.name().text())));
        AskedFacts facts = new AskedFacts(all, needed);
        Map<List<Expression>, Heading> shared = new LinkedHashMap<>();
        for (String column : facts.all().stream()
                .flatMap(fact -> fact.spellings(needed.size() > 1).stream())
                .distinct()
                .toList()) {
            try {
                Map<String, Expression> values =
                        Maps.of(needed.keySet(), fact -> scope(fact).column(Word.asked(column)));
                shared.putIfAbsent(
                        List.copyOf(values.values()),
                        Heading.grouping(column, facts.commonType(Word.asked(column), values)));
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

    Measures measures() {
        return measures;
    }

    MetricInstants instants() {
        return instants;
    }

    Phrases phrases() {
        return phrases;
    }

    boolean isAdHoc(MetricModel metric) {
        return !model.metrics().contains(metric);
    }

    FactScope scope(String table) {
        return new FactScope(Maps.get(roles.tables(), table), roles, written.keySet());
    }

    /** The model's facts that are there. */
    List<FactScope> facts() {
        return model.facts().stream()
                .map(TableNames::of)
                .filter(roles.tables()::containsKey)
                .map(this::scope)
                .toList();
    }

    /** The table of a fact, dimension or bridge that a metric names. */
    String table(Table.Kind kind, Word name) {
        List<Word> written = kind == Table.Kind.DIMENSION
                ? Lists.map(model.dimensions(), DimensionModel::name)
                : Lists.map(kind == Table.Kind.FACT ? model.facts() : model.bridges(), FactModel::name);
        List<String> names = Lists.map(written, Word::text);
        if (!names.contains(name.text())) {
            throw MetricMistake.unknown(kind.name().toLowerCase(Locale.ROOT), name, names);
        }
        String table = TableNames.of(kind, name.text());
        if (!roles.tables().containsKey(table)) {
            // What has a mistake has no table either, and one message is enough.
            throw model.mistakes().isEmpty()
                    ? new MetricMistake(name, table + " is not in the warehouse yet. Run `loadstar build`.")
                    : new MetricMistake(List.of());
        }
        return table;
    }

    Heading heading(Word name) {
        Expression value = value(name);
        MetricModel metric = Maps.get(written, name.text());
        return new Heading(
                name.text(),
                value.type(),
                true,
                format(metric),
                metric.description(),
                measures.in(value).stream().map(Measure::aggregate).anyMatch(Expression.Aggregate::isInexact));
    }

    /** Another metric on other days is shown as that one is. */
    private Optional<MetricFormat> format(MetricModel metric) {
        return metric.format()
                .or(() -> metric.value()
                        .filter(any -> !metric.time().equals(MetricModel.Time.NONE)
                                && metric.rows().isEmpty())
                        .map(value -> written.get(value.text().strip()))
                        .flatMap(this::format));
    }

    /** Of a metric that is resolved, and of those that it is built on. */
    Set<String> warnings(String metric) {
        return Maps.get(warnings, metric);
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
                warnings.put(name.text(), new LinkedHashSet<>());
                resolved.put(
                        name.text(),
                        new MetricResolver(this, metric, warnings(name.text()))
                                .resolve(isAdHoc(metric) ? Optional.of(likelyFacts(metric)) : Optional.empty()));
            } catch (MetricMistake e) {
                refused.put(name.text(), e);
                throw e;
            } finally {
                resolving.remove(name.text());
            }
        }
        return Maps.get(resolved, name.text());
    }

    /** For an aggregate in a question: the facts of the model's metrics that stand in or beside it, and then all. */
    private List<List<FactScope>> likelyFacts(MetricModel metric) {
        Word text = metric.value().orElseThrow();
        Stream<String> within =
                MetricMistake.in(text, () -> Parser.names(text.text())).stream().map(Name::dotted);
        List<FactScope> near = Stream.concat(within, beside.stream().map(Word::text))
                .filter(name -> written.containsKey(name) && !isAdHoc(Maps.get(written, name)))
                .flatMap(name -> measures.in(value(Word.asked(name))).stream())
                .map(measure -> measure.rows().fact())
                .distinct()
                .map(this::scope)
                .toList();
        return List.of(near, facts());
    }
}
