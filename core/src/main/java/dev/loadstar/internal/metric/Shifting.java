package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.metric.rows.Shift;
import dev.loadstar.internal.model.MetricModel;
import java.util.List;
import java.util.Optional;

/** Applies a metric's {@code cumulative} or {@code window}, and then its {@code offset}, to each measure of its value. */
record Shifting(Metrics metrics, MetricModel metric) {
    Expression of(Expression value) {
        MetricModel.Time time = metric.time();
        if (time.offset().isEmpty() && time.stretch().isEmpty()) {
            return value;
        }
        List<FactScope> facts = Lists.map(
                metrics.measures().in(value),
                measure -> metrics.scope(measure.rows().fact()));
        time.along()
                .filter(role -> !facts.isEmpty()
                        && facts.stream().allMatch(fact -> along(fact).isEmpty()))
                .ifPresent(role -> {
                    throw MetricMistake.unknown(
                            "calendar role",
                            role,
                            Lists.flatMap(facts, fact -> Lists.map(fact.calendars(), RoleStep::path)));
                });
        return metrics.measures().map(value, this::shifted);
    }

    private Measure shifted(Measure measure) {
        FactScope fact = metrics.scope(measure.rows().fact());
        Shift shift = measure.rows().shift().orElse(Shift.NONE);
        Optional<String> along = along(fact);
        if (along.isPresent() && shift.role().isPresent() && !shift.role().equals(along)) {
            throw new MetricMistake(
                    metric.name(),
                    "this metric goes along " + along.get() + ", but one that it is built on goes along "
                            + shift.role().get() + ". Give both the same `along`.");
        }
        shift = along.map(shift::along).orElse(shift);
        if (shift.role().isEmpty() && fact.calendars().isEmpty()) {
            throw new MetricMistake(
                    metric.name(),
                    "`offset`, `cumulative` and `window` go by a calendar, and "
                            + fact.fact().name()
                            + " has no role of one. Give it one, or name that of one of its dimensions in `along`. A dimension of your own is a calendar if its key is a date, or if it names its `day`.");
        }
        if (metric.time().stretch().isPresent()) {
            if (shift.stretch().isPresent()) {
                throw new MetricMistake(
                        metric.name(),
                        "its value is a running or moving figure already, and a row would count in that once for each day. Take `cumulative` or `window` of the plain metric.");
            }
            shift = shift.over(metric.time().stretch().get());
        }
        return measure.with(metric.time().offset().map(shift::offset).orElse(shift));
    }

    /** A metric of several facts may name a role that only some of them have. */
    private Optional<String> along(FactScope fact) {
        try {
            return metric.time()
                    .along()
                    .map(fact::path)
                    .filter(role -> fact.dayOf(role).isPresent())
                    .map(RoleStep::path);
        } catch (MetricMistake noSuchRole) {
            return Optional.empty();
        }
    }
}
