package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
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
    private final SqlContext context;
    private final Pipeline pipeline;
    private final Sql input;
    private final RowFilters joined;
    private final List<Expression> compared;
    /** The key, and for each timestamp in it which pass of a repeated hour it is in. */
    private final List<Formula> identity;

    private final List<String> keys;
    private final List<String> values;
    private final String repeated;
    private final String versions;
    private final Sql precedence;
    private final boolean byRow;

    /**
     * Ranks the rows of {@code input}, which has its positions and joins.
     *
     * @param joined what a row must pass in those joins
     * @param used the formulas in which two rows of one key can disagree
     * @param precedence ranks rows where there is no {@code latest}
     * @param byRow whether source order is that of {@code _row}, and not of the position
     */
    Deduplication(
            SqlContext context,
            Pipeline pipeline,
            Sql input,
            RowFilters joined,
            List<Formula> used,
            Sql precedence,
            boolean byRow) {
        this.byRow = byRow;
        this.precedence = precedence;
        this.joined = joined;
        this.context = context;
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
        keys = Clauses.keyNames(identity.size());
        values = Clauses.numbered("v", compared.size());
        repeated = context.workTable("repeated");
        versions = context.workTable("versions");
    }

    /** Rules have not run yet, so where a formula could fail on a row that they remove, its inputs stand in for it. */
    private void collectCompared(Expression expression, Set<Expression> parts) {
        if (Expressions.references(expression).isEmpty()
                || pipeline.key().stream()
                        .anyMatch(part -> Instants.detached(part.value()).equals(expression))) {
            return;
        }
        if (!Lookup.rolesIn(expression).isEmpty()) {
            // Nor have the lookups. Rows that agree in what an earlier role is found by agree in its columns.
            Expressions.children(expression).forEach(child -> collectCompared(child, parts));
        } else if (expression instanceof Reference column && Offsets.isColumn(column.column())) {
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
        Sql keyed = Sql.of(
                "(select {} {}) t",
                Clauses.aliased(joined.guard(identity), keys),
                Clauses.fromWhere(input, joined.passed()));
        List<Column> key = Clauses.keyColumns(Lists.map(identity, Formula::column));
        return Lists.concat(
                context.createWork(
                        repeated,
                        KeyCounts.repeated(Clauses.columns("t", keys), keyed).query(),
                        key),
                context.createWork(versions, ranked(), key));
    }

    /** Versions that {@code latest} cannot tell apart share a {@code _tier}; the one with {@code _rank} 1 wins. */
    private Sql ranked() {
        List<Sql> key = joined.guard(identity);
        List<String> names = Lists.concat(keys, values, List.of("_latest"));
        List<Sql> computed = Lists.concat(key, Lists.map(compared, context::render));
        computed.add(
                pipeline.latest().map(latest -> context.render(latest.value())).orElse(precedence));
        List<Sql> order = new ArrayList<>(List.of(Sql.raw("g._latest")));
        pipeline.latest().flatMap(latest -> Instants.attached(latest.value())).ifPresent(repeatEnd -> {
            names.add(RepeatedHour.END);
            computed.add(context.render(repeatEnd));
            order.add(0, Sql.raw("coalesce(g._repeat_end, g._latest)"));
        });
        return Sql.of("""
                select g.*,
                  row_number() over (partition by {key} order by {newest_first}, g.{last} desc) as _rank,
                  rank() over (partition by {key} order by {newest_first}) as _tier
                from (select {version}, count(*) as _copies, max(t._position) as _position{last_row}
                      from (select {computed}, {position}{row} from {input} join {repeated} r on {repeats} where {passed}) t
                      group by {version}) g""")
                .with("key", Clauses.columns("g", keys))
                .with(
                        "newest_first",
                        Lists.map(order, value -> context.dialect().sorted(value, true)))
                .with("last", Sql.raw(byRow ? "_row" : "_position"))
                .with("last_row", Clauses.onlyIf(byRow, ", max(t._row) as _row"))
                .with("row", Clauses.onlyIf(byRow, ", s._row"))
                .with("version", Clauses.columns("t", names))
                .with("computed", Clauses.aliased(computed, names))
                .with("position", InputSql.POSITION)
                .with("input", input)
                .with("repeated", Sql.table(repeated))
                .with("repeats", Clauses.equal(Clauses.columns("r", keys), key))
                .with("passed", joined.passed());
    }

    List<Step> cleanUp() {
        return List.of(context.dropWork(repeated), context.dropWork(versions));
    }

    /** Joins each row of a repeated key to that key's winner. */
    Sql join() {
        Sql sameKey = Clauses.equal(Clauses.columns("w", keys), joined.guard(identity));
        return Sql.of("\nleft join {} w on {} and w._rank = 1", Sql.table(versions), sameKey);
    }

    Sql isLoser() {
        return Sql.of("coalesce(w._position, {position}) <> {position}").with("position", InputSql.POSITION);
    }

    /**
     * A {@code latest} that is text sorts rightly only where all values have one length. Other lengths get a warning, and
     * the build fails where numbers or day-first dates plainly choose the wrong one of two rows that differ.
     */
    List<Step> checkTextLatest(String table) {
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
        return List.of(
                textOrder(table, Sql.of("{} and ({})", misordered, context.differ("v", "w", values)), true),
                textOrder(table, comparing("length(other) <> length(winner)"), false));
    }

    private Sql comparing(String condition) {
        Reference other = new Reference("v", "_latest", Type.TEXT);
        Reference winner = new Reference("w", "_latest", Type.TEXT);
        return context.render(Snippet.compile(condition, Map.of("other", other, "winner", winner)));
    }

    private Step textOrder(String table, Sql condition, boolean fails) {
        Sql doubtful = versionsBesideWinner(condition);
        String headline =
                table + ": `latest: " + pipeline.latest().orElseThrow().written() + "` is text, and "
                        + (fails ? "would choose" : "chose") + " in text order ('9' is after '10') against";
        return new Offenders(Clauses.countOf(doubtful), examples(doubtful, Clauses.ALWAYS))
                .failOrWarn(fails, headline, "row", "Declare its type under the source's `columns`.");
    }

    /** The versions v that meet a condition, which may compare them with their key's winner w. */
    private Sql versionsBesideWinner(Sql condition) {
        return Sql.of("select v.* from {versions} v join {versions} w on {same_key} and w._rank = 1 where {condition}")
                .with("versions", Sql.table(versions))
                .with("same_key", Clauses.equal("v", "w", keys))
                .with("condition", condition);
    }

    /** In a fact: keys whose rows differ where {@code latest} does not choose. */
    public Step conflicts(String table) {
        Sql tied = Sql.of("select * from {} v where v._rank = 2 and v._tier = 1", Sql.table(versions));
        String advice = pipeline.latest()
                .map(
                        latest -> "`latest: " + latest.written()
                                + "` is the same in these rows, so it picks none. Choose a `latest` that tells them apart, or add what does to `key`.")
                .orElse(
                        TableNames.kindSuggestedBy(table).equals(Optional.of(Table.Kind.BRIDGE))
                                ? "A bridge has one weight for a pair. Name the column that picks the newest with `latest`, or add the weights up in a transform."
                                : "Either the grain is finer than `key` says, so add what tells them apart to it; or they are versions of one row, so name the column that picks the newest with `latest`.");
        Sql count = Sql.of("select sum(v._copies) from {versions} v join ({tied}) c on {same_key} where v._tier = 1")
                .with("versions", Sql.table(versions))
                .with("tied", tied)
                .with("same_key", Clauses.equal("v", "c", keys));
        Offenders rows = new Offenders(count, examples(tied, Sql.raw("v._tier = 1")));
        return testingAgreement(
                table, rows.fail(table + ": " + keyNames() + " repeats with different values in", "row", advice));
    }

    /** In a dimension: rows that differ from the one that wins. */
    public Step disagreements(String table, boolean fails) {
        Sql differing = versionsBesideWinner(Sql.of("v._rank > 1 and {}", context.differ("v", "w", values)));
        String chosen = pipeline.latest()
                .map(latest -> "the greatest `" + latest.written() + "`")
                .orElse("the last in source order");
        String advice = fails
                ? "Mend the source, or remove `duplicates: fail` to keep " + chosen + "."
                : "The first row shown for each key is kept: " + chosen
                        + (pipeline.latest().isPresent() ? ". Refuse" : ". Choose with `latest`, or refuse")
                        + " such rows with `duplicates: fail`.";
        String headline = table + ": disagreeing repeats of " + keyNames() + " were found in";
        Sql count = Sql.of("select sum(d._copies) from ({}) d", differing);
        Offenders rows = new Offenders(count, examples(differing, Clauses.ALWAYS));
        return testingAgreement(table, rows.failOrWarn(fails, headline, "row", advice));
    }

    /** Up to three versions of each of the first three offending keys. */
    private Examples examples(Sql offending, Sql isShown) {
        List<Reference> columns =
                InputSql.located(Stream.concat(pipeline.latest().stream().map(Formula::value), compared.stream())
                        .flatMap(part -> Expressions.references(part).stream())
                        .toList());
        Sql query = Sql.of("""
                select {key}, {columns}
                from {input} join {versions} v on v._position = {position}
                join (select distinct {o_key} from ({offending}) o order by {o_key} limit 3) c on {same_key}
                where v._rank <= 3 and {is_shown} order by {key}, v._rank""")
                .with("key", Clauses.columns("v", keys))
                .with("columns", InputSql.select(columns))
                .with("input", input)
                .with("versions", Sql.table(versions))
                .with("position", InputSql.POSITION)
                .with("o_key", Clauses.columns("o", keys))
                .with("offending", offending)
                .with("same_key", Clauses.equal("c", "v", keys))
                .with("is_shown", isShown);
        List<Column> shown = Lists.concat(Lists.map(identity, Formula::column), InputSql.columns(columns));
        return new Examples(query, shown, keys.size(), keys.size() + 2);
    }

    private Step testingAgreement(String table, Search search) {
        return search.guarding(Breach.Kind.KEY, keyColumns())
                .testing(table, Verdict.Kind.KEY, "rows that share " + keyNames() + " agree");
    }

    String keyNames() {
        return "the key (" + String.join(", ", keyColumns()) + ")";
    }

    List<String> keyColumns() {
        return pipeline.key().stream().map(Formula::name).distinct().toList();
    }
}
