package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.plan.rows.Lenient;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.model.Place;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * How a dimension's rules and {@code latest} differ from those that made its stored history.
 *
 * @param redated whether its rows are now dated by something else
 * @param editedRules the rules that are new, or may be
 * @param earlierRules what its rows had to pass, as far as that is known and can be computed from the present ones
 */
public record RuleChange(boolean redated, List<Formula> editedRules, List<Expression> earlierRules) {
    static final RuleChange NONE = new RuleChange(false, List.of(), List.of());

    /** Stands for the dating of a history whose rows have no date. */
    private static final Expression BY_BUILDS = new Expression.Literal(null, Type.TIMESTAMP);

    static RuleChange of(Dimension.Minted dimension, Published published, Published.Basis now) {
        Published.Basis old = published.basis();
        if (dimension.tracking().history().isEmpty()
                || !old.hasHistory()
                || old.definition().equals(now.definition())) {
            return NONE;
        }
        List<Formula> rules = dimension.pipeline().rules();
        if (old.terms().isEmpty()) {
            // An older release did not record the rules. The counts of its last load tell which were there: after a
            // load of
            // the whole input those that removed a row, and after a load of a part those that have a count at all.
            boolean whole = InputSql.mode(dimension.pipeline().input()) == IncrementalMode.WHOLE;
            List<Expression> earlier = rules.stream()
                    .filter(rule -> published.intake().filtered().getOrDefault(rule.name(), -1L) >= (whole ? 1 : 0))
                    .flatMap(rule -> Lenient.ofEarlier(rule.value(), dimension.pipeline()).stream())
                    .toList();
            return new RuleChange(isRedated(dimension, recognisedDating(dimension, old)), rules, earlier);
        }
        Published.HistoryRules terms = old.terms().get();
        return new RuleChange(
                isRedated(
                        dimension,
                        Optional.of(terms.latest().map(ExpressionJson::read).orElse(BY_BUILDS))),
                Lists.filter(rules, rule -> !terms.rules().contains(ExpressionJson.write(rule.value()))),
                terms.rules().stream()
                        .flatMap(rule -> Lenient.ofEarlier(ExpressionJson.read(rule), dimension.pipeline()).stream())
                        .toList());
    }

    /** Whether stored versions need new dates. A switch to build times, or from those to snapshot days, dates only later ones. */
    private static boolean isRedated(Dimension.Minted dimension, Optional<Expression> old) {
        if (old.isEmpty() || dating(dimension).isEmpty()) {
            return false;
        }
        Formula now = dating(dimension).get();
        return old.get().equals(BY_BUILDS)
                ? !now.name().equals(Input.AS_OF.column())
                : !asTimestamps(old.get()).equals(asTimestamps(now.value()));
    }

    /** A column that is widened from date to timestamp gives the same moments. */
    private static Expression asTimestamps(Expression moment) {
        return Expressions.replace(
                Instants.detached(moment),
                part -> part instanceof Expression.Cast cast
                                && cast.type().equals(Type.TIMESTAMP)
                                && cast.operand() instanceof Expression.Reference column
                        ? Optional.of(new Expression.Reference(column.relation(), column.column(), Type.TIMESTAMP))
                        : Optional.empty());
    }

    /** What dated a history whose terms were not recorded: builds, or the column that gives its stored fingerprint. */
    private static Optional<Expression> recognisedDating(Dimension.Minted dimension, Published.Basis old) {
        if (old.asOf().isPresent() && !old.tracked().containsKey(Tracking.IS_DELETED.name())) {
            return Optional.of(BY_BUILDS);
        }
        Pipeline pipeline = dimension.pipeline();
        Place place = dimension.key().get(0).place();
        List<Expression.Reference> columns =
                Lists.concat(Lists.map(pipeline.input().columns(), Input::reference));
        for (Join join : pipeline.joins()) {
            join.source()
                    .columns()
                    .forEach(column ->
                            columns.add(new Expression.Reference(join.relation(), column.name(), column.type())));
        }
        List<Formula> dates = Lists.concat(
                Lists.map(
                        Lists.filter(columns, column -> column.type().hasDate()),
                        column -> new Formula("latest", column, "", place)),
                List.of(new Formula(Input.AS_OF.column(), Input.AS_OF, "", place)));
        return dates.stream()
                .map(date -> Tracking.History.moment(date, false))
                .filter(moment -> gives(old, dimension, List.of(moment)))
                .findFirst()
                .map(Formula::value)
                .or(() -> gives(old, dimension, List.of()) ? Optional.of(BY_BUILDS) : Optional.empty());
    }

    /** Whether the dimension has the stored fingerprint under this dating: with its present or its earlier columns, with its rules or none. */
    private static boolean gives(Published.Basis old, Dimension.Minted dimension, List<Formula> dating) {
        Pipeline now = dimension.pipeline();
        Place place = dimension.key().get(0).place();
        List<Formula> earlier = Lists.map(
                old.formulas().entrySet(),
                column -> new Formula(column.getKey(), ExpressionJson.read(column.getValue()), "", place));
        for (List<Formula> columns : List.of(dimension.columns(), earlier)) {
            for (List<Formula> rules : List.of(now.rules(), List.<Formula>of())) {
                Pipeline rows = new Pipeline(
                        now.input(), now.joins(), Lists.concat(dimension.key(), dating), Optional.empty(), rules);
                Dimension.Minted variant = new Dimension.Minted(
                        dimension.table(),
                        rows,
                        dimension.lookups(),
                        columns,
                        false,
                        dimension.tracking(),
                        dimension.refusesDisagreement(),
                        dimension.day(),
                        List.of());
                if (Definitions.fingerprint(
                                Definitions.dimension(variant, old.tracked().keySet()))
                        .equals(old.definition())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Optional<Formula> dating(Dimension.Minted dimension) {
        return dimension.tracking().history().flatMap(Tracking.History::dated);
    }
}
