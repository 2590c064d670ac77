package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The steps of the checks that the model gives one table. */
public record DeclaredChecks(Request request, SqlContext context, Node node) {
    /**
     * All but the queries. A warning is repeated by every build; a check that passed is not rerun on the same rows.
     *
     * @param change a way to the rows that have changed since these checks last ran, for a table that is too large to read
     */
    public List<Step> steps(boolean changed, Optional<Function<Loading, Optional<TableChange>>> change) {
        return node.checks().stream()
                .filter(check -> !(check.form() instanceof Check.Query))
                .filter(check -> changed || check.warns() || check.expires())
                .map(check -> check.form() instanceof Check.Condition condition
                        ? new ConditionCheck(context, node.table(), check, condition.formula()).step(this::seen, change)
                        : judged(check, change.isPresent()))
                .toList();
    }

    /** What the checks see of all of the table's rows, or of some. */
    private Sql seen(Optional<Sql> some) {
        if (node instanceof Staging source) {
            return InputSql.located(
                    some.orElse(Sql.table(source.tableName())),
                    source.mode() == IncrementalMode.WATERMARK,
                    Input.RELATION);
        }
        return some.map(rows -> Sql.of("{} {}", rows, InputSql.ALIAS))
                .orElse(new CheckSteps(context, node.table()).members());
    }

    private Step judged(Check check, boolean isLarge) {
        Step whole = new Assert.ModelCheck(node.table(), check, query(check.form()), request.now());
        return !isLarge || !context.dialect().findsRowsByIndex()
                ? whole
                : new Step.Later(
                        List.of(),
                        () -> List.of(whole),
                        loading -> loading.run(List.of(new IndexedChecks(loading.workspace(), node)
                                .query(check.form())
                                .<Step>map(query ->
                                        new Assert.ModelCheck(node.table(), check, Optional.of(query), request.now()))
                                .orElse(whole))));
    }

    /** The checks that are queries. They may read any table, so they come after all loads, in every build. */
    public static List<Step> queries(Star star, Request request) {
        List<Step> steps = new ArrayList<>();
        for (Node node : star.nodes()) {
            for (Check check : node.checks()) {
                if (check.form() instanceof Check.Query query) {
                    Sql text = Sql.raw(query.text().on(request.backend()).orElseThrow());
                    steps.add(new Assert.ModelCheck(node.table(), check, Optional.of(text), request.now()));
                }
            }
        }
        return steps;
    }

    private Optional<Sql> query(Check.Form form) {
        Sql unknown = Sql.number(Dimension.UNKNOWN);
        Sql from = seen(Optional.empty());
        if (form instanceof Check.NoGaps gaps && gaps.isOfOwnCalendar()) {
            Dimension calendar = calendarOf(gaps.role());
            return Optional.of(Sql.of("""
    select {day}, count(f.k)
    from {calendar} d left join (select distinct {key} as k from {rows}) f on f.k = {surrogate}
    where {day} is not null group by 1 order by 1""")
                    .with("day", Sql.column("d", calendar.day().orElseThrow()))
                    .with("calendar", calendar.table())
                    .with("key", key(gaps.role()))
                    .with("rows", from)
                    .with("surrogate", Sql.column("d", calendar.keyColumn())));
        }
        if (form instanceof Check.NoGaps gaps) {
            return Optional.of(Sql.of("select distinct {key} from {rows} where {key} <> {unknown} order by 1")
                    .with("key", key(gaps.role()))
                    .with("rows", from)
                    .with("unknown", unknown));
        }
        if (form instanceof Check.Fresh fresh) {
            Expression newest = Snippet.compile("max(moment)", Map.of("moment", fresh.value()));
            List<Sql> calendars = Lists.map(
                    Lookup.rolesIn(fresh.value()),
                    role -> Sql.of(" join {calendar} {alias} on {surrogate} = {key}")
                            .with("calendar", calendarOf(role).table())
                            .with("alias", Sql.name(Lookup.relationOf(role)))
                            .with(
                                    "surrogate",
                                    Sql.column(
                                            Lookup.relationOf(role),
                                            calendarOf(role).keyColumn()))
                            .with("key", key(role)));
            return Optional.of(
                    Sql.of("select {} from {}", context.render(newest), Clauses.concat(from, Sql.join("", calendars))));
        }
        return Optional.empty();
    }

    private Dimension calendarOf(String role) {
        return Lists.filter(node.lookups(), lookup -> lookup.role().equals(role))
                .get(0)
                .dimension();
    }

    private static Sql key(String role) {
        return Sql.column(Input.RELATION, role + "_key");
    }
}
