package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One many-to-one join of a table's input. The joined side is copied to a work table with its key computed, which any
 * engine can index or hash, and its key is proved unique before a row is joined to it.
 *
 * @param before the filters that a row has passed when it comes to this join
 * @param used the joined side's columns that the table needs
 * @param partners the rows of the joined side that a part of the input needs
 */
record JoinSql(
        SqlContext context,
        String table,
        Join join,
        int number,
        RowFilters before,
        List<Reference> used,
        Optional<Sql> partners) {
    private static final String FOUND = "_found";

    List<Step> prepare() {
        List<Sql> values = Lists.concat(
                Lists.map(join.keys(), key -> context.stored(key.value())),
                InputSql.values(used),
                List.of(Sql.column(join.relation(), "_position")));
        List<String> names = Lists.concat(keyNames(), Lists.map(used, Reference::column), List.of(FOUND));
        Sql rows = Clauses.fromWhere(located(), reachable());
        Sql select = Sql.of("select {} {}", Clauses.aliased(values, names), rows);
        return Lists.concat(
                partners.isEmpty() ? List.of(requireIntact()) : List.of(),
                context.createWork(side(), select, Clauses.keyColumns(Lists.map(join.keys(), Formula::column))),
                List.of(refuseFanOut(), Step.when(Condition.Flag.PROFILING, List.of(keepOnePartner()))));
    }

    private Sql located() {
        String alias = join.relation();
        Sql located = partners.map(rows -> InputSql.located(rows, false, alias))
                .orElse(InputSql.located(join.source(), alias, false));
        boolean reordered = InputSql.isOutOfOrder(join.source(), context)
                && Rels.usedWith(Set.copyOf(used), join.keyValues())
                        .contains(new Reference(alias, Table.ROW.name(), Type.INTEGER));
        return reordered
                ? Sql.of("({}) {}", InputSql.inOrder(join.source(), located, alias, context), Sql.name(alias))
                : located;
    }

    /** A profile goes on after a repeated key, and judges the later claims by one partner for each. */
    private Step keepOnePartner() {
        Sql firsts = Sql.of("select min({found}) as first_found from {side} t group by {key}")
                .with("found", Sql.column("t", FOUND))
                .with("side", Sql.table(side()))
                .with("key", Clauses.columns("t", keyNames()));
        return context.delete(
                side(),
                Sql.of("{} not in ({})", Sql.name(FOUND), context.dialect().detached(firsts)));
    }

    /** No row equation accounts for a joined source, so its rows are counted. */
    private Step requireIntact() {
        Sql differing = Sql.of("""
                select b.staged, t.present
                from (select {rows} as staged from {batches} s where s.source = {source}) b
                cross join (select count(*) as present from {staging} r) t
                where b.staged <> t.present""")
                .with("rows", context.dialect().asInteger(Sql.raw("coalesce(sum(s.\"rows\"), 0)")))
                .with("batches", ControlTable.BATCHES.table())
                .with("source", context.text(join.source().name()))
                .with("staging", Sql.table(staging()));
        List<Column> shown = List.of(new Column("staged", Type.INTEGER), new Column("present", Type.INTEGER));
        String headline =
                table + ": " + staging() + " was changed by hand since it was staged, and has another number of rows";
        return new Offenders(Clauses.countOf(differing), Examples.of(differing, shown))
                .refuse(headline, "", "Build with --refresh to read it again.");
    }

    /** With `kind = 'billing'` in the condition, rows of other kinds join nothing, so their keys may repeat. */
    private Sql reachable() {
        List<Sql> same =
                Clauses.pairs("{} = {}", context.values(join.keys()), Lists.map(join.probes(), context::render));
        return Clauses.all(IntStream.range(0, same.size())
                .filter(i -> Expressions.references(join.probes().get(i)).isEmpty())
                .mapToObj(same::get)
                .toList());
    }

    Step cleanUp() {
        return context.dropWork(side());
    }

    Sql clause() {
        Sql sameKey =
                Clauses.equal(Clauses.columns(join.relation(), keyNames()), Lists.map(join.probes(), before::guard));
        return Sql.of("\nleft join {} on {}", Sql.of("{} {}", Sql.table(side()), Sql.name(join.relation())), sameKey);
    }

    /** Whether the row has a key, and no partner. */
    Sql isUnmatched() {
        return Sql.of(
                "({} is null and not ({}))",
                Sql.column(join.relation(), FOUND),
                Clauses.anyNull(before.guard(join.by())));
    }

    /** Whether this join is the first to find no partner for the row. */
    Sql removes() {
        return Sql.of("{} and {}", before.passed(), isUnmatched());
    }

    Step refuseUnmatched(Sql from) {
        String advice =
                "Add the missing rows to the source, or give the join `missing: keep` (its columns are NULL) or `missing: reject` (the rows go to loadstar_rejects).";
        return KeyCounts.of(before.guard(join.by()), Clauses.fromWhere(from, removes()))
                .offenders(context, Lists.map(join.by(), Formula::column))
                .fail(table + ": " + noPartner() + " for", "row", advice)
                .guarding(Breach.Kind.JOIN, List.of(join.name()))
                .testing(table, Verdict.Kind.LOOKUP, subject() + " finds its row in " + staging());
    }

    String noPartner() {
        return subject() + " finds no row of " + staging();
    }

    private Step refuseFanOut() {
        List<Sql> key = Clauses.columns("t", keyNames());
        String headline = table + ": " + subject() + " would multiply rows. Its key repeats in " + staging() + ", in";
        String advice =
                "A join is many-to-one. Add what tells those rows apart to its condition, make that source the `from`, or reduce it to a row for each key in a transform.";
        return KeyCounts.repeated(key, Sql.of("{} t where not ({})", Sql.table(side()), Clauses.anyNull(key)))
                .offenders(context, Lists.map(join.keys(), Formula::column))
                .fail(headline, "row", advice)
                .guarding(Breach.Kind.JOIN, List.of(join.name()))
                .testing(table, Verdict.Kind.KEY, "the key of " + subject() + " never repeats in " + staging());
    }

    private String subject() {
        return "the join '" + join.name() + "'";
    }

    private String staging() {
        return join.source().tableName();
    }

    private List<String> keyNames() {
        return Clauses.keyNames(join.keys().size());
    }

    private String side() {
        return context.workTable("join" + number);
    }
}
