package dev.loadstar.internal.plan.rows;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.JoinModel.Unmatched;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.FallibleExpressions.Suspect;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The way of a table's rows from its input to its lookups, for dimensions and facts alike: the joins, one row for each
 * key, then the rules. A row is counted at the first step that removes it, and nothing later is computed for it.
 */
public final class RowPipeline implements Candidates {
    private final SqlContext writer;
    private final String table;
    private final Pipeline pipeline;
    private final InputRows feed;

    /** The input as a query, where it is not a staging table as that is. */
    private final Optional<Sql> copied;

    private final Sql input;
    private final List<Reference> used;
    private final List<JoinSql> joins = new ArrayList<>();
    private final Sql located;
    private final RowFilters joined;
    private final Optional<Deduplication> repeats;
    private final RowFilters unfiltered;
    private final RowFilters gates;
    private final List<Suspect> early = new ArrayList<>();
    private final List<Suspect> late = new ArrayList<>();

    /** Takes the formulas that are computed for the rows that stay. */
    public RowPipeline(SqlContext writer, String table, Pipeline pipeline, InputRows feed, List<Formula> outputs) {
        this.feed = feed;
        this.writer = writer;
        this.table = table;
        this.pipeline = pipeline;
        List<Formula> ranking =
                Lists.concat(pipeline.key(), pipeline.latest().stream().toList());
        used = Stream.concat(
                        Lists.concat(
                                        pipeline.joins().stream()
                                                .flatMap(join -> join.by().stream())
                                                .toList(),
                                        ranking,
                                        pipeline.rules(),
                                        outputs)
                                .stream()
                                .flatMap(formula -> Expressions.references(formula.value()).stream()),
                        feed.alsoRead().stream())
                .distinct()
                .toList();
        RowFilters passed = new RowFilters(writer);
        copied = pipeline.input() instanceof Input.Listed listed
                ? Optional.of(InputSql.listed(listed, writer))
                : feed.part();
        input = copied.isEmpty() && pipeline.input() instanceof Staging staging
                ? InputSql.located(staging, Input.RELATION, feed.everyVersion())
                : Sql.of("{} {}", Sql.table(writer.workTable("input")), InputSql.ALIAS);
        Sql from = input;
        for (Join join : pipeline.joins()) {
            suspect(early, join.by(), passed, from);
            JoinSql sql = new JoinSql(
                    writer,
                    join,
                    joins.size() + 1,
                    passed,
                    used.stream()
                            .filter(column -> column.relation().equals(join.relation()))
                            .toList());
            joins.add(sql);
            from = Sql.of("{}{}", from, sql.clause());
            passed = join.missing() == Unmatched.KEEP
                    ? passed
                    : passed.then(new Removal.Unmatched(join.name()), sql.isUnmatched());
        }
        located = from;
        joined = passed;
        suspect(early, ranking, joined, located);
        repeats = pipeline.key().isEmpty()
                ? Optional.empty()
                : Optional.of(new Deduplication(
                        writer, pipeline, located, joined, Lists.concat(outputs, pipeline.rules()), precedence()));
        if (repeats.isPresent()) {
            passed = passed.then(new Removal.Duplicate(), repeats.get().isLoser());
        }
        unfiltered = passed;
        for (Formula rule : pipeline.rules().stream().map(this::sparingNullKeys).toList()) {
            suspect(late, List.of(rule), passed, withWinners(located, repeats));
            passed = passed.then(rule);
        }
        gates = repeats.isPresent() ? passed.then(new Removal.NullKey(), hasNullKey()) : passed;
        suspect(late, outputs, gates, withWinners(located, repeats));
    }

    /** A history is worked out from all that staging keeps. A row that fails a rule must not displace an earlier delivery of its moment. */
    private Sql precedence() {
        boolean keepsEarlier = feed.everyVersion()
                && pipeline.input() instanceof Staging source
                && source.growth() != IncrementalMode.WHOLE;
        List<Sql> rules = pipeline.rules().stream()
                .flatMap(rule -> ColumnEdit.withoutFailing(rule.value()).stream())
                .map(writer::render)
                .toList();
        return keepsEarlier && !rules.isEmpty()
                ? Sql.of("case when {} then 1 else 0 end", Clauses.all(rules))
                : writer.literal(0L, Type.INTEGER);
    }

    private Sql hasNullKey() {
        return Clauses.anyNull(joined.guard(pipeline.key()));
    }

    /** A row without a key is often no row at all, such as a note below a table, so a rule's cast does not fail on it. */
    private Formula sparingNullKeys(Formula rule) {
        Expression lenient = ColumnEdit.withoutFailing(rule.value()).orElse(new Expression.Literal(true, Type.BOOLEAN));
        Expression value = rule.value();
        if (!lenient.equals(value)) {
            for (Formula part : pipeline.key()) {
                value = Snippet.compile(
                        "case when part is null then lenient else rule end",
                        Map.of("part", part.value(), "lenient", lenient, "rule", value));
            }
        }
        return new Formula(rule.name(), value, rule.written(), rule.place());
    }

    /** Whether a row is the one that stands for its key, before the rules. */
    public Sql reachesRules() {
        return Sql.of("{} and not ({})", unfiltered.passed(), hasNullKey());
    }

    private static void suspect(List<Suspect> suspects, List<Formula> formulas, RowFilters reached, Sql from) {
        formulas.stream()
                .filter(formula -> Expressions.canFailWithin(formula.value()) || computesText(formula.value()))
                .forEach(formula -> suspects.add(new Suspect(formula, reached.guard(formula.value()), from)));
    }

    /** An engine may limit a text's length. */
    private static boolean computesText(Expression value) {
        return value instanceof Expression.Call && value.type().equals(Type.TEXT);
    }

    private static Sql withWinners(Sql from, Optional<Deduplication> repeats) {
        return Sql.of("{}{}", from, repeats.map(Deduplication::join).orElse(Sql.EMPTY));
    }

    /** A row's file and position cost a join, which is left out where nothing needs them. */
    @Override
    public Sql from() {
        boolean plain =
                repeats.isEmpty() && copied.isEmpty() && !used.contains(Input.FILE) && !used.contains(Input.AS_OF);
        if (plain && pipeline.input() instanceof Staging staging && staging.growth() != IncrementalMode.WATERMARK) {
            return Sql.of(
                    "{}{}",
                    InputSql.plain(staging.table()),
                    Sql.join("", joins.stream().map(JoinSql::clause).toList()));
        }
        return withWinners(located, repeats);
    }

    /** FROM and WHERE for the rows that stay, where no key repeats. Engines plan that far better than the join to the winners. */
    public Sql passedWithoutRepeats() {
        return Sql.of(
                "from {}\nwhere {}",
                located,
                gates.without(new Removal.Duplicate()).passed());
    }

    @Override
    public RowFilters gates() {
        return gates;
    }

    @Override
    public List<Step> reject(String reason, Sql detail, Sql lookups, Sql condition) {
        return new RejectSql(writer, table)
                .rows(
                        reason,
                        detail,
                        pipeline,
                        feed,
                        Sql.of("{}{}", withWinners(located, repeats), lookups),
                        condition);
    }

    /**
     * Accounts for every row that does not reach the lookups.
     *
     * @param rejectsNullKeys whether a row with NULL in its key is set aside; otherwise it fails the build
     * @param disagreement the search for repeats that differ
     */
    public List<Step> sift(boolean rejectsNullKeys, Function<Deduplication, Step> disagreement) {
        List<Step> steps = new ArrayList<>(Lists.concat(prepare(), List.of(begin()), gates.sift(from())));
        for (JoinSql join : joins) {
            Step refuse = join.refuseUnmatched(table, located);
            List<Step> reject = reject("unmatched", writer.text(join.noPartner()), Sql.EMPTY, join.removes());
            steps.add(Step.when(Condition.Flag.PROFILING, List.of(refuse)));
            steps.add(Step.when(
                    new Condition.Removed(new Removal.Unmatched(join.join().name())),
                    join.join().missing() == Unmatched.REJECT ? reject : List.of(refuse)));
        }
        repeats.ifPresent(found -> {
            Sql nullKey = Sql.of(
                    "{} and ({})",
                    gates.without(new Removal.Duplicate())
                            .without(new Removal.NullKey())
                            .passed(),
                    hasNullKey());
            Step find = nullKeys(found, nullKey, rejectsNullKeys);
            List<Step> reject =
                    reject(RejectLog.NULL_KEY, writer.text(found.keyNames() + " is NULL"), Sql.EMPTY, nullKey);
            steps.add(Step.when(Condition.Flag.PROFILING, List.of(find)));
            steps.add(Step.when(
                    new Condition.Removed(new Removal.NullKey()),
                    rejectsNullKeys ? Lists.concat(List.of(find), reject) : List.of(find)));
            steps.add(disagreement.apply(found));
            steps.addAll(found.doubtTextLatest(table));
        });
        return steps;
    }

    /** Where the batches tell how many rows there are, the row equation also proves that staging has them all. */
    private Step begin() {
        boolean known = feed.part().isEmpty()
                && (feed.everyVersion()
                        || !(pipeline.input() instanceof Staging source)
                        || source.growth() != IncrementalMode.WATERMARK);
        return (isWhole() ? Count.Counter.READ_WHOLE : Count.Counter.READ_PART)
                .of(
                        known
                                ? Sql.of("select {}", writer.literal(feed.size(), Type.INTEGER))
                                : Sql.of("select count(*) from {}", input));
    }

    public boolean isWhole() {
        return feed.part().isEmpty();
    }

    /** Makes the work tables that {@link #from} needs. */
    public List<Step> prepare() {
        return Lists.concat(prepareInputs(), repeats.map(Deduplication::prepare).orElse(List.of()));
    }

    private List<Step> prepareInputs() {
        List<Step> listed = copied.map(select -> writer.createWork(writer.workTable("input"), select))
                .orElse(List.of());
        return Lists.concat(
                listed,
                joins.stream().flatMap(join -> join.prepare(table).stream()).toList());
    }

    public List<Step> cleanUp() {
        List<Step> listed = copied.isPresent() ? List.of(writer.dropWork(writer.workTable("input"))) : List.of();
        return Lists.concat(
                listed,
                joins.stream().map(JoinSql::cleanUp).toList(),
                repeats.map(Deduplication::cleanUp).orElse(List.of()));
    }

    private Step nullKeys(Deduplication found, Sql condition, boolean rejected) {
        List<Reference> place = InputSql.located(List.of());
        Sql failing = Sql.of("from {} where {}", located, condition);
        Sql examples = Sql.of(
                "select {}, {} {} order by {} limit {}",
                InputSql.select(place),
                Sql.list(writer.values(pipeline.key())),
                failing,
                InputSql.POSITION,
                Sql.number(Examples.MOST));
        String advice = rejected
                ? "Such rows give no member, and are in loadstar_rejects."
                : "Mend the data, remove such rows with `rules`, give the column a value with coalesce(...), or remove the fact's `key` if each row is an event of its own.";
        return new Search(
                        Sql.of("select count(*) {}", failing),
                        table + ": " + found.keyNames() + " is NULL in",
                        "row",
                        Examples.of(
                                examples,
                                Lists.concat(
                                        InputSql.columns(place),
                                        pipeline.key().stream()
                                                .map(Formula::column)
                                                .toList())),
                        advice,
                        rejected ? Optional.empty() : Optional.of(Fault.DATA))
                .guarding(Breach.Kind.KEY, found.keyColumns())
                .testing(table, Verdict.Kind.KEY, found.keyNames() + " is never NULL");
    }

    public Optional<FallibleExpressions> suspects() {
        if (!(pipeline.input() instanceof Staging staging)) {
            return Optional.empty();
        }
        return Optional.of(new FallibleExpressions(
                table,
                staging.name(),
                pipeline.rules(),
                statements(prepareInputs()),
                early,
                statements(repeats.map(Deduplication::prepare).orElse(List.of())),
                late));
    }

    private static List<SqlStatement> statements(List<Step> steps) {
        return steps.stream()
                .flatMap(step -> step instanceof Step.Run execute ? Stream.of(execute.statement()) : Stream.empty())
                .toList();
    }
}
