package dev.loadstar.internal.plan.rows;

import dev.loadstar.failure.Fault;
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
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One many-to-one join. The joined side is copied to a work table with its key computed, which any engine can index or
 * hash, and its key is proved unique before a row is joined to it.
 *
 * @param before the gates that a row has passed when it comes to this join
 * @param used the joined side's columns that the table needs
 */
record JoinSql(SqlContext writer, Join join, int number, RowFilters before, List<Reference> used) {
    private static final String FOUND = "_found";

    List<Step> prepare(String table) {
        List<Sql> values = Lists.concat(
                join.keys().stream().map(key -> writer.stored(key.value())).toList(),
                InputSql.values(used),
                List.of(Sql.column(join.relation(), "_position")));
        List<String> names =
                Lists.concat(keyNames(), used.stream().map(Reference::column).toList(), List.of(FOUND));
        Sql select = Sql.of(
                "select {} from {} where {}",
                Clauses.aliased(values, names),
                InputSql.located(join.source(), join.relation()),
                reachable());
        // A profile goes on after a repeated key, and judges the later claims by one partner for each.
        Sql firsts = Sql.of(
                "select min({}) as first_found from {} t group by {}",
                Sql.column("t", FOUND),
                Sql.table(side()),
                Sql.list(Clauses.columns("t", keyNames())));
        Step keepOne = Step.run(writer.dialect()
                .delete(
                        side(),
                        Sql.of(
                                "{} not in ({})",
                                Sql.name(FOUND),
                                writer.dialect().detached(firsts))));
        return Lists.concat(
                List.of(requireIntact(table)),
                writer.createWork(side(), select, Clauses.numberedColumns("k", join.keys())),
                List.of(refuseFanOut(table), Step.when(Condition.Flag.PROFILING, List.of(keepOne))));
    }

    /** No row equation accounts for a joined source, so its rows are counted. */
    private Step requireIntact(String table) {
        String staged = join.source().table().name();
        Sql differing = Sql.of(
                """
                select b.staged, t.present
                from (select {} as staged from {} s where s.source = {}) b cross join (select count(*) as present from {} r) t
                where b.staged <> t.present""",
                writer.dialect().asInteger(Sql.raw("coalesce(sum(s.\"rows\"), 0)")),
                ControlTable.BATCHES.table(),
                writer.text(join.source().name()),
                Sql.table(staged));
        return new Search(
                Clauses.countOf(differing),
                table + ": " + staged + " was changed by hand since it was staged, and has another number of rows",
                "",
                Examples.of(
                        differing, List.of(new Column("staged", Type.INTEGER), new Column("present", Type.INTEGER))),
                "Build with --refresh to read it again.",
                Optional.of(Fault.MODEL));
    }

    /** With `kind = 'billing'` in the condition, rows of other kinds join nothing, so their keys may repeat. */
    private Sql reachable() {
        return Clauses.all(IntStream.range(0, join.keys().size())
                .filter(i -> Expressions.references(join.probes().get(i)).isEmpty())
                .mapToObj(i -> Sql.of(
                        "{} = {}",
                        writer.render(join.keys().get(i).value()),
                        writer.render(join.probes().get(i))))
                .toList());
    }

    Step cleanUp() {
        return writer.dropWork(side());
    }

    Sql clause() {
        return Sql.of(
                "\nleft join {} {} on {}",
                Sql.table(side()),
                Sql.name(join.relation()),
                Clauses.equal(
                        Clauses.columns(join.relation(), keyNames()),
                        join.probes().stream().map(before::guard).toList()));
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

    Step refuseUnmatched(String table, Sql from) {
        KeyCounts keys = KeyCounts.of(before.guard(join.by()), Sql.of("{} where {}", from, removes()));
        return new Search(
                        keys.rows(),
                        table + ": " + noPartner() + " for",
                        "row",
                        keys.commonest(
                                writer, join.by().stream().map(Formula::column).toList()),
                        "Add the missing rows to the source, or give the join `missing: keep` (its columns are NULL) or `missing: reject` (the rows go to loadstar_rejects).",
                        Optional.of(Fault.DATA))
                .guarding(Breach.Kind.JOIN, List.of(join.name()))
                .testing(
                        table,
                        Verdict.Kind.LOOKUP,
                        "the join '" + join.name() + "' finds its row in "
                                + join.source().table().name());
    }

    String noPartner() {
        return "the join '" + join.name() + "' finds no row of "
                + join.source().table().name();
    }

    private Step refuseFanOut(String table) {
        List<Sql> key = Clauses.columns("t", keyNames());
        KeyCounts repeated = new KeyCounts(
                Clauses.repeated(key, Sql.of("{} t where not ({})", Sql.table(side()), Clauses.anyNull(key))),
                key.size());
        String source = join.source().table().name();
        return new Search(
                        repeated.rows(),
                        table + ": the join '" + join.name() + "' would multiply rows. Its key repeats in " + source
                                + ", in",
                        "row",
                        repeated.commonest(
                                writer,
                                join.keys().stream().map(Formula::column).toList()),
                        "A join is many-to-one. Add what tells those rows apart to its condition, make that source the `from`, or reduce it to a row for each key in an `sql` source.",
                        Optional.of(Fault.DATA))
                .guarding(Breach.Kind.JOIN, List.of(join.name()))
                .testing(
                        table,
                        Verdict.Kind.KEY,
                        "the key of the join '" + join.name() + "' never repeats in " + source);
    }

    private List<String> keyNames() {
        return Clauses.numbered("k", join.keys().size());
    }

    private String side() {
        return writer.workTable("join" + number);
    }
}
