package dev.loadstar.internal.plan.rows;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Picks one row for each natural key. Only keys that repeat are ranked, so clean input costs one aggregation, and the
 * rows themselves are never copied.
 */
public final class Deduplication {
    private static final String WINNER = "w";

    private final SqlContext writer;
    private final Pipeline pipeline;
    private final Sql input;
    private final RowFilters joined;
    private final List<Expression> compared;
    /** The key, with what tells apart two instants in it. */
    private final List<Formula> identity;

    private final List<String> keys;
    private final List<String> values;
    private final String repeated;
    private final String versions;
    private final Sql precedence;

    /**
     * Takes the input with its positions and joins, what a row must pass in those, the formulas in which two rows of one key
     * can disagree, and a number by which rows rank where there is no {@code latest}.
     */
    Deduplication(
            SqlContext writer, Pipeline pipeline, Sql input, RowFilters joined, List<Formula> used, Sql precedence) {
        this.precedence = precedence;
        this.joined = joined;
        this.writer = writer;
        this.pipeline = pipeline;
        this.input = input;
        Set<Expression> parts = new LinkedHashSet<>();
        used.forEach(formula -> collectCompared(formula.value(), parts));
        compared = List.copyOf(parts);
        identity = Lists.concat(
                pipeline.key(),
                pipeline.key().stream()
                        .flatMap(part -> Instants.attached(part.value()).map(part::pass).stream())
                        .toList());
        keys = Clauses.numbered("k", identity.size());
        values = Clauses.numbered("v", compared.size());
        repeated = writer.workTable("repeated");
        versions = writer.workTable("versions");
    }

    /** Rules have not run yet, so where a formula could fail on a row that they remove, its inputs stand in for it. */
    private void collectCompared(Expression expression, Set<Expression> parts) {
        if (Expressions.references(expression).isEmpty()
                || pipeline.key().stream()
                        .anyMatch(part -> Instants.detached(part.value()).equals(expression))) {
            return;
        }
        if (expression instanceof Reference column && Offsets.isColumn(column.column())) {
            // A time agrees with itself whether or not its offset is written.
            parts.add(Instants.passOf(column));
        } else if (expression instanceof Expression.Cast cast
                && Expressions.canFail(cast)
                && !Expressions.canFailWithin(cast.operand())) {
            // The texts 1.5 and 1.50 agree as numbers; two that are no numbers agree only if they are the same.
            Expression tried = new Expression.Cast(cast.operand(), cast.type(), Expression.Cast.Mode.KEY);
            parts.add(tried);
            parts.add(Snippet.compile(
                    "case when tried is null then written end", Map.of("tried", tried, "written", cast.operand())));
        } else if (Expressions.canFailWithin(expression)) {
            Expressions.children(expression).forEach(child -> collectCompared(child, parts));
        } else {
            parts.add(expression);
        }
    }

    /** Ranks the distinct versions of each repeated key: the greatest {@code latest} first, then the last in source order. */
    List<Step> prepare() {
        List<Sql> key = joined.guard(identity);
        Optional<Expression> repeatEnd = pipeline.latest().flatMap(latest -> Instants.attached(latest.value()));
        List<String> names = Lists.concat(
                keys,
                values,
                List.of("_latest"),
                repeatEnd.map(any -> "_repeat_end").stream().toList());
        Sql latest =
                pipeline.latest().map(formula -> writer.render(formula.value())).orElse(precedence);
        List<Sql> computed = Lists.concat(
                key,
                compared.stream().map(writer::render).toList(),
                List.of(latest),
                repeatEnd.map(writer::render).stream().toList());
        Sql grouping = Sql.list(Clauses.columns("t", names));
        Sql byKey = Sql.list(Clauses.columns("g", keys));
        Sql newestFirst = Sql.list(Lists.concat(
                        repeatEnd.map(any -> "coalesce(g._repeat_end, g._latest)").stream()
                                .toList(),
                        List.of("g._latest"))
                .stream()
                .map(order -> writer.dialect().sorted(Sql.raw(order), true))
                .toList());
        Sql ranked = Sql.of(
                """
                select g.*,
                       row_number() over (partition by {} order by {}, g._position desc) as _rank,
                       rank() over (partition by {} order by {}) as _tier
                from (select {}, count(*) as _copies, max(t._position) as _position
                      from (select {}, {} from {} join {} r on {} where {}) t
                      group by {}) g""",
                byKey,
                newestFirst,
                byKey,
                newestFirst,
                grouping,
                Clauses.aliased(computed, names),
                InputSql.POSITION,
                input,
                Sql.table(repeated),
                Clauses.equal(Clauses.columns("r", keys), key),
                joined.passed(),
                grouping);
        Sql keyed = Sql.of("(select {} from {} where {}) t", Clauses.aliased(key, keys), input, joined.passed());
        List<Column> sought = Clauses.numberedColumns("k", identity);
        return Lists.concat(
                writer.createWork(repeated, Clauses.repeated(Clauses.columns("t", keys), keyed), sought),
                writer.createWork(versions, ranked, sought));
    }

    List<Step> cleanUp() {
        return List.of(writer.dropWork(repeated), writer.dropWork(versions));
    }

    /** Joins each row of a repeated key to that key's winner. */
    Sql join() {
        return Sql.of(
                "\nleft join {} w on {} and w._rank = 1",
                Sql.table(versions),
                Clauses.equal(Clauses.columns(WINNER, keys), joined.guard(identity)));
    }

    Sql isLoser() {
        return Sql.of("coalesce(w._position, {}) <> {}", InputSql.POSITION, InputSql.POSITION);
    }

    /** Text of one length sorts as the number or ISO date in it does. Other text is in doubt, and some is plainly wrong. */
    List<Step> doubtTextLatest(String table) {
        if (pipeline.latest()
                .filter(latest -> latest.value().type().equals(Type.TEXT))
                .isEmpty()) {
            return List.of();
        }
        String date = "replace(replace(winner, '.', '/'), '-', '/')";
        Sql misordered = comparing(
                "try_cast(other as double) > try_cast(winner as double) or (other <> winner and length(split_part("
                        + date + ", '/', 1)) <= 2 and try_cast(substr(split_part(" + date
                        + ", '/', 3), 1, 4) as integer) >= 1000)");
        Sql matters = writer.differ(Clauses.columns("v", values), Clauses.columns(WINNER, values));
        return List.of(
                textOrder(table, Sql.of("{} and ({})", misordered, matters), Optional.of(Fault.DATA)),
                textOrder(table, comparing("length(other) <> length(winner)"), Optional.empty()));
    }

    private Sql comparing(String condition) {
        return writer.render(Snippet.compile(
                condition,
                Map.of(
                        "other",
                        new Reference("v", "_latest", Type.TEXT),
                        "winner",
                        new Reference(WINNER, "_latest", Type.TEXT))));
    }

    private Step textOrder(String table, Sql condition, Optional<Fault> fault) {
        Sql doubtful = Sql.of("select v.* from {} where {}", versionsWithWinners(), condition);
        return new Search(
                Clauses.countOf(doubtful),
                table + ": `latest: " + pipeline.latest().orElseThrow().written() + "` is text, and "
                        + (fault.isPresent() ? "would choose" : "chose") + " in text order ('9' is after '10') against",
                "row",
                examples(doubtful, Sql.raw("1 = 1")),
                "Declare its type under the source's `columns`.",
                fault);
    }

    private Sql versionsWithWinners() {
        return Sql.of(
                "{} v join {} w on {} and w._rank = 1",
                Sql.table(versions),
                Sql.table(versions),
                Clauses.equal(Clauses.columns("v", keys), Clauses.columns(WINNER, keys)));
    }

    /** In a fact: keys whose rows differ where {@code latest} does not choose. */
    public Step conflicts(String table) {
        Sql tied = Sql.of("select * from {} v where v._rank = 2 and v._tier = 1", Sql.table(versions));
        String advice = pipeline.latest()
                .map(
                        latest -> "`latest: " + latest.written()
                                + "` is the same in these rows, so it picks none. Choose a `latest` that tells them apart, or add what does to `key`.")
                .orElse(
                        "Either the grain is finer than `key` says, so add what tells them apart to it; or they are versions of one row, so name the column that picks the newest with `latest`.");
        Sql rows = Sql.of(
                "select sum(v._copies) from {} v join ({}) c on {} where v._tier = 1",
                Sql.table(versions),
                tied,
                Clauses.equal(Clauses.columns("v", keys), Clauses.columns("c", keys)));
        return new Search(
                        rows,
                        table + ": " + keyNames() + " repeats with different values in",
                        "row",
                        examples(tied, Sql.raw("v._tier = 1")),
                        advice,
                        Optional.of(Fault.DATA))
                .guarding(Breach.Kind.KEY, keyColumns())
                .testing(table, Verdict.Kind.KEY, agreement());
    }

    /** In a dimension: rows that differ from the one that wins. */
    public Step disagreements(String table, boolean fails) {
        Sql differing = Sql.of(
                "select v.* from {} where v._rank > 1 and {}",
                versionsWithWinners(),
                writer.differ(Clauses.columns("v", values), Clauses.columns(WINNER, values)));
        String chosen = pipeline.latest()
                .map(latest -> "the greatest `" + latest.written() + "`")
                .orElse("the last in source order");
        String advice = fails
                ? "Mend the source, or remove `duplicates: fail` to keep " + chosen + "."
                : "The first row shown for each key is kept: " + chosen
                        + (pipeline.latest().isPresent() ? ". Refuse" : ". Choose with `latest`, or refuse")
                        + " such rows with `duplicates: fail`.";
        return new Search(
                        Sql.of("select sum(d._copies) from ({}) d", differing),
                        table + ": disagreeing repeats of " + keyNames() + " were found in",
                        "row",
                        examples(differing, Sql.raw("1 = 1")),
                        advice,
                        fails ? Optional.of(Fault.DATA) : Optional.empty())
                .guarding(Breach.Kind.KEY, keyColumns())
                .testing(table, Verdict.Kind.KEY, agreement());
    }

    private Examples examples(Sql offending, Sql shownVersions) {
        List<Reference> columns =
                InputSql.located(Stream.concat(pipeline.latest().stream().map(Formula::value), compared.stream())
                        .flatMap(part -> Expressions.references(part).stream())
                        .toList());
        List<Sql> key = Clauses.columns("v", keys);
        Sql query = Sql.of(
                """
                select {}, {}
                from {} join {} v on v._position = {}
                join (select distinct {} from ({}) o order by {} limit 3) c on {}
                where v._rank <= 3 and {} order by {}, v._rank""",
                Sql.list(key),
                InputSql.select(columns),
                input,
                Sql.table(versions),
                InputSql.POSITION,
                Sql.list(Clauses.columns("o", keys)),
                offending,
                Sql.list(Clauses.columns("o", keys)),
                Clauses.equal(Clauses.columns("c", keys), key),
                shownVersions,
                Sql.list(key));
        return new Examples(
                query,
                Lists.concat(identity.stream().map(Formula::column).toList(), InputSql.columns(columns)),
                keys.size(),
                keys.size() + 2);
    }

    private String agreement() {
        return "rows that share " + keyNames() + " agree";
    }

    String keyNames() {
        return "the key (" + String.join(", ", keyColumns()) + ")";
    }

    List<String> keyColumns() {
        return pipeline.key().stream().map(Formula::name).distinct().toList();
    }
}
