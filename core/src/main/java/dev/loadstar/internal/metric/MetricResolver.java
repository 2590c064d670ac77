package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.expression.time.ClockChanges;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Turns one metric into an expression over measures, and adds its warnings to {@code noted}. */
record MetricResolver(Metrics metrics, MetricModel metric, Set<String> noted) {
    /** Takes the facts among which an aggregate finds its own, if the metric is a question's and may have those. */
    Expression resolve(Optional<List<List<FactScope>>> facts) {
        Word text = metric.value().orElseThrow(() -> new MetricMistake(List.of()));
        MetricScope scope = metric.rows().map(rows -> ofRows(rows, text)).orElseGet(() -> ofMetrics(text, facts));
        Expression typed =
                metrics.phrases().type(text, metric.rows().isPresent() ? Type.TEXT : Type.INTEGER, scope, noted);
        UnaryOperator<Expression> measured =
                part -> new Shifting(metrics, metric).of(scope.overMeasures().apply(part));
        Expression value = measured.apply(typed);
        // A timestamp's offset is kept for the metrics that are built on it.
        new Instants(metrics.phrases().around(scope))
                .kept(typed)
                .ifPresent(kept -> metrics.instants().add(metric.name().text(), value, measured.apply(kept)));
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

    private MetricScope ofRows(MetricModel.Rows rows, Word text) {
        FactScope fact = metrics.scope(metrics.table(rows.kind(), rows.table()));
        Optional<Expression> where =
                rows.where().map(condition -> metrics.phrases().rowCondition(condition, fact, noted));
        Optional<String> bridge = rows.allocate().map(name -> metrics.table(Table.Kind.BRIDGE, name));
        Aggregation aggregation = new Aggregation(rows, text, fact, where, bridge);
        return new MetricScope(
                metrics,
                fact,
                (call, usual) ->
                        bridge.isPresent() ? Allocated.of((Aggregate) usual.get(), call.offset()) : usual.get(),
                value -> aggregation.over(value, metrics.measures()));
    }

    private MetricScope ofMetrics(Word text, Optional<List<List<FactScope>>> facts) {
        return new MetricScope(
                metrics,
                this::metric,
                (call, usual) -> {
                    if (facts.isPresent()) {
                        return aggregate(call, text, facts.get());
                    }
                    Expression unused = usual.get();
                    throw new MetricMistake(text, "an aggregate needs a fact's rows. Write {fact: ..., value: ...}.");
                },
                metrics.instants()::writtenOut);
    }

    private Expression metric(Name name) {
        if (name.qualifier().isPresent() || !metrics.names().contains(name.name())) {
            throw new ExpressionMistake(
                    name.offset(),
                    "unknown metric " + Values.show(name.name()) + ". " + Names.suggest(name.name(), metrics.names())
                            + (metrics.isAdHoc(metric)
                                    ? " A column goes inside an aggregate, such as sum."
                                    : " To use a fact's columns, write {fact: ..., value: ...}."));
        }
        Expression used = metrics.value(Word.asked(name.name()));
        noted.addAll(metrics.warnings(name.name()));
        return metrics.instants().standIn(name.name(), used);
    }

    /** An aggregate of the one fact that has its columns, in the first of some lists of facts to have any such. */
    private Expression aggregate(Syntax call, Word text, List<List<FactScope>> choices) {
        List<ExpressionMistake> mistakes = new ArrayList<>();
        for (List<FactScope> facts : choices) {
            Map<FactScope, Expression> typed = new LinkedHashMap<>();
            for (FactScope fact : facts) {
                Scope scope = metrics.phrases().around(fact);
                try {
                    typed.put(fact, ClockChanges.follow(Typer.type(call, scope), scope));
                } catch (ExpressionMistake e) {
                    mistakes.add(e);
                }
            }
            if (typed.size() > 1) {
                List<String> names = Lists.map(typed.keySet(), FactScope::name);
                throw new ExpressionMistake(
                        call.offset(),
                        "This could be over the rows of " + String.join(" or ", names)
                                + ". Name a column with its fact, as in " + names.get(0)
                                + ".COLUMN, or ask for it beside a metric of that fact.");
            }
            for (Map.Entry<FactScope, Expression> found : typed.entrySet()) {
                MetricModel.Rows all = MetricModel.Rows.all(Table.Kind.FACT, text);
                return new Aggregation(all, text, found.getKey(), Optional.empty(), Optional.empty())
                        .over(found.getValue(), metrics.measures());
            }
        }
        throw mistakes.stream()
                .findFirst()
                .orElse(new ExpressionMistake(
                        call.offset(), "An aggregate needs a fact's rows, and the warehouse has no fact."));
    }
}
