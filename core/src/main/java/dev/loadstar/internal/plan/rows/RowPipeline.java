package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.JoinModel.Unmatched;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.FallibleExpressions.Suspect;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The way of a table's rows from its input to its lookups, for dimensions and facts alike: the joins, one row for each
 * key, then the rules. A row is counted at the first step that removes it, and nothing later is computed for it.
 */
public final class RowPipeline implements Candidates {
    private final SqlContext context;
    private final String table;
    private final Pipeline pipeline;
    private final InputRows rows;
    private final IncrementalMode mode;

    /** The query that fills a work table with the input, where that is not a whole staging table. */
    private final Optional<Sql> copied;

    private final Sql input;
    private final List<Reference> used;
    private final List<JoinSql> joins = new ArrayList<>();

    /** The input, with each row's file and position, and its joins. */
    private final Sql located;

    private final Optional<Deduplication> repeats;
    private final RowFilters afterJoins;
    private final RowFilters afterRepeats;
    private final RowFilters filters;
    private final List<Suspect> early = new ArrayList<>();
    private final List<Suspect> late = new ArrayList<>();
    private final List<Formula> throughRoles;

    /** The outputs are computed only for the rows that stay. */
    public RowPipeline(SqlContext context, String table, Pipeline pipeline, InputRows rows, List<Formula> outputs) {
        this.context = context;
        this.table = table;
        this.pipeline = pipeline;
        this.rows = rows;
        mode = InputSql.mode(pipeline.input());
        List<Formula> ranking =
                Lists.concat(pipeline.key(), pipeline.latest().stream().toList());
        List<Formula> all = Lists.concat(Lists.flatMap(pipeline.joins(), Join::by), ranking, pipeline.rules(), outputs);
        List<Reference> read = Lists.flatMap(all, formula -> Expressions.references(formula.value()));
        used = Lists.concat(read, rows.alsoRead()).stream().distinct().toList();
        boolean reordered = used.contains(Input.ROW) && InputSql.isOutOfOrder(pipeline.input(), context);
        copied = pipeline.input() instanceof Input.Listed listed
                ? Optional.of(InputSql.listed(listed, context))
                : copy((Staging) pipeline.input(), reordered);
        input = copied.isEmpty() && pipeline.input() instanceof Staging staging
                ? InputSql.located(staging, Input.RELATION, rows.everyVersion())
                : InputSql.plain(context.workTable("input"));

        RowFilters passed = new RowFilters(context);
        for (Join join : pipeline.joins()) {
            suspect(early, join.by(), passed, joined(input));
            List<Reference> needed =
                    Lists.filter(used, column -> column.relation().equals(join.relation()));
            Optional<Sql> partners = rows.part().map(part -> part.partners().get(joins.size()));
            JoinSql sql = new JoinSql(context, table, join, joins.size() + 1, passed, needed, partners);
            joins.add(sql);
            if (join.missing() != Unmatched.KEEP) {
                passed = passed.then(new Removal.Unmatched(join.name()), sql.isUnmatched());
            }
        }
        located = joined(input);
        afterJoins = passed;

        suspect(early, ranking, afterJoins, located);
        List<Formula> compared = Lists.concat(outputs, pipeline.rules());
        repeats = pipeline.key().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Deduplication(context, pipeline, located, afterJoins, compared, precedence(), reordered));
        if (repeats.isPresent()) {
            passed = passed.then(new Removal.Duplicate(), isDuplicate(repeats.get()));
        }
        afterRepeats = passed;

        for (Formula rule : Lists.map(pipeline.rules(), this::lenientForNullKeys)) {
            suspect(late, List.of(rule), passed, withWinners());
            passed = passed.then(rule);
        }
        filters = repeats.isPresent() ? passed.then(new Removal.NullKey(), hasNullKey()) : passed;
        throughRoles =
                Lists.filter(outputs, output -> !Lookup.rolesIn(output.value()).isEmpty());
        suspect(late, Lists.filter(outputs, output -> !throughRoles.contains(output)), filters, withWinners());
    }

    private Optional<Sql> copy(Staging source, boolean reordered) {
        Optional<Sql> part = rows.part().map(some -> InputSql.located(some.rows(), false, Input.RELATION));
        return reordered
                ? Optional.of(InputSql.inOrder(source, part.orElse(InputSql.located(source)), Input.RELATION, context))
                : part.map(located -> Sql.of("select * from {}", located));
    }

    /** A bystander that wins its key belongs to a group that stays as it is. */
    private Sql isDuplicate(Deduplication found) {
        return rows.part().filter(InputRows.Part::hasBystanders).isPresent()
                ? Sql.of("({} or {} = 1)", found.isLoser(), Sql.column(Input.RELATION, InputRows.BYSTANDER))
                : found.isLoser();
    }

    /**
     * How two rows of one key rank where there is no {@code latest}. A history that is worked out from staging may have
     * two deliveries for one moment, and one that fails a rule must not displace an earlier one that passes.
     */
    private Sql precedence() {
        List<Sql> rules = pipeline.rules().stream()
                .flatMap(rule -> Leniency.of(rule.value()).stream())
                .map(context::render)
                .toList();
        return rows.everyVersion() && mode != IncrementalMode.WHOLE && !rules.isEmpty()
                ? Clauses.flag(Clauses.all(rules))
                : context.literal(0L, Type.INTEGER);
    }

    private Sql hasNullKey() {
        return Clauses.anyNull(afterJoins.guard(pipeline.key()));
    }

    /** A row without a key is often no row at all, such as a note below a table, so a rule's cast does not fail on it. */
    private Formula lenientForNullKeys(Formula rule) {
        Expression lenient = Leniency.of(rule.value()).orElse(new Expression.Literal(true, Type.BOOLEAN));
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
        return Sql.of("{} and not ({})", afterRepeats.passed(), hasNullKey());
    }

    /** FROM and WHERE for those rows. */
    public Sql beforeRules() {
        return Clauses.fromWhere(from(), reachesRules());
    }

    private static void suspect(List<Suspect> suspects, List<Formula> formulas, RowFilters reached, Sql from) {
        for (Formula formula : formulas) {
            Expression value = formula.value();
            // An engine may limit a text's length, so any computed text can fail.
            if (Expressions.canFailWithin(value)
                    || (value instanceof Expression.Call && value.type().equals(Type.TEXT))) {
                suspects.add(new Suspect(formula, reached.guard(value), from));
            }
        }
    }

    private Sql joined(Sql from) {
        return Clauses.concat(from, Sql.join("", Lists.map(joins, JoinSql::clause)));
    }

    private Sql withWinners() {
        return Clauses.concat(located, repeats.map(Deduplication::join).orElse(Sql.EMPTY));
    }

    /** A row's file and position cost a join, which is left out where nothing needs them. */
    @Override
    public Sql from() {
        boolean plain =
                repeats.isEmpty() && copied.isEmpty() && !used.contains(Input.FILE) && !used.contains(Input.AS_OF);
        return plain && mode != IncrementalMode.WATERMARK && pipeline.input() instanceof Staging staging
                ? joined(InputSql.plain(staging.tableName()))
                : withWinners();
    }

    /** FROM and WHERE for the rows that stay, where no key repeats. Engines plan that far better than the join to the winners. */
    public Sql passedWithoutRepeats() {
        return Clauses.fromWhere(
                located, filters.without(new Removal.Duplicate()).passed());
    }

    @Override
    public RowFilters filters() {
        return filters;
    }

    @Override
    public List<Step> reject(String reason, Sql detail, Sql lookups, Sql condition) {
        Sql rejected = Clauses.fromWhere(Clauses.concat(withWinners(), lookups), condition);
        return new RejectSql(context, table).rows(reason, detail, pipeline, rows, rejected);
    }

    /**
     * Starts a load: counts the rows that are read, and accounts for each one that does not reach the lookups.
     *
     * @param rejectsNullKeys whether a row with NULL in its key is set aside; otherwise it fails the build
     * @param disagreement the search for repeats that differ
     */
    public List<Step> begin(boolean rejectsNullKeys, Function<Deduplication, Step> disagreement) {
        List<Step> steps = Lists.concat(prepare(), countRead(), filters.count(from()));
        for (JoinSql join : joins) {
            List<Step> refuse = List.of(join.refuseUnmatched(located));
            List<Step> reject = reject("unmatched", context.text(join.noPartner()), Sql.EMPTY, join.removes());
            Condition unmatched =
                    new Condition.Removed(new Removal.Unmatched(join.join().name()));
            steps.add(Step.when(Condition.Flag.PROFILING, refuse));
            steps.add(Step.when(unmatched, join.join().missing() == Unmatched.REJECT ? reject : refuse));
        }
        repeats.ifPresent(found -> {
            steps.addAll(nullKeys(found, rejectsNullKeys));
            steps.add(disagreement.apply(found));
            steps.addAll(found.checkTextLatest(table));
        });
        return steps;
    }

    /** Where the batches tell how many rows there are, the row equation also proves that staging has them all. */
    private List<Step> countRead() {
        boolean known = isWhole() && (rows.everyVersion() || mode != IncrementalMode.WATERMARK);
        Sql size = Sql.of("select {}", context.literal(rows.size(), Type.INTEGER));
        Step read = (isWhole() ? Count.Counter.READ_WHOLE : Count.Counter.READ_PART)
                .of(known ? size : Sql.of("select count(*) from {}", input));
        long old = rows.part().map(InputRows.Part::old).orElse(0L);
        return old == 0
                ? List.of(read)
                : List.of(
                        read,
                        Count.Counter.READ_AGAIN.of(Sql.of("select {}", context.literal(old, Type.INTEGER))),
                        Count.Counter.INPUT_SIZE.of(size));
    }

    public boolean isWhole() {
        return rows.part().isEmpty();
    }

    /** Makes the work tables that {@link #from} needs. */
    public List<Step> prepare() {
        return Lists.concat(prepareInputs(), prepareRepeats());
    }

    private List<Step> prepareInputs() {
        return Lists.concat(
                copied.map(select -> context.createWork(context.workTable("input"), select))
                        .orElse(List.of()),
                Lists.flatMap(joins, JoinSql::prepare));
    }

    private List<Step> prepareRepeats() {
        return repeats.map(Deduplication::prepare).orElse(List.of());
    }

    public List<Step> cleanUp() {
        return Lists.concat(
                copied.isPresent() ? List.of(context.dropWork(context.workTable("input"))) : List.of(),
                Lists.map(joins, JoinSql::cleanUp),
                repeats.map(Deduplication::cleanUp).orElse(List.of()));
    }

    private List<Step> nullKeys(Deduplication found, boolean rejected) {
        RowFilters others = filters.without(new Removal.Duplicate()).without(new Removal.NullKey());
        Sql condition = Sql.of("{} and ({})", others.passed(), hasNullKey());
        List<Reference> place = InputSql.located(List.of());
        List<Sql> values = Lists.concat(InputSql.values(place), context.values(pipeline.key()));
        List<Column> columns = Lists.concat(InputSql.columns(place), Lists.map(pipeline.key(), Formula::column));
        String advice = rejected
                ? "Such rows give no member, and are in loadstar_rejects."
                : "Mend the data, remove such rows with `rules`, give the column a value with coalesce(...), or remove the fact's `key` if each row is an event of its own.";
        List<Step> search =
                List.of(Offenders.rows(Clauses.fromWhere(located, condition), values, columns, InputSql.POSITION)
                        .failOrWarn(!rejected, table + ": " + found.keyNames() + " is NULL in", "row", advice)
                        .guarding(Breach.Kind.KEY, found.keyColumns())
                        .testing(table, Verdict.Kind.KEY, found.keyNames() + " is never NULL"));
        Sql detail = context.text(found.keyNames() + " is NULL");
        List<Step> reject = rejected ? reject(RejectLog.NULL_KEY, detail, Sql.EMPTY, condition) : List.of();
        return List.of(
                Step.when(Condition.Flag.PROFILING, search),
                Step.when(new Condition.Removed(new Removal.NullKey()), Lists.concat(search, reject)));
    }

    public Optional<FallibleExpressions> suspects() {
        if (!(pipeline.input() instanceof Staging staging)) {
            return Optional.empty();
        }
        List<SqlStatement> inputs = statements(prepareInputs());
        return Optional.of(new FallibleExpressions(
                table,
                staging.name(),
                pipeline.rules(),
                inputs,
                early,
                statements(prepareRepeats()),
                late,
                Lists.filter(throughRoles, output -> Expressions.canFailWithin(output.value()))));
    }

    private static List<SqlStatement> statements(List<Step> steps) {
        return Lists.flatMap(steps, step -> step instanceof Step.Run run ? List.of(run.statement()) : List.of());
    }
}
