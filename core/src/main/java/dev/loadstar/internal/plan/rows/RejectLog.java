package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count.Counter;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.ParkedEntry;
import java.util.List;

/**
 * Writes what a load set aside to the rejects, in place of the entries that earlier loads wrote for the same rows. A row
 * is known by its values, since its number and its file's name may change. Equal rows are found together, so each keeps
 * an entry. Nothing is counted from the log.
 */
record RejectLog(SqlContext context, String table, String reason) {
    static final String ORPHAN = "orphan";
    static final String NULL_KEY = "null_key";
    private static final ControlTable LOG = ControlTable.REJECTS;

    /** A snapshot source has a copy of a row for each day, and only the last day's gets an entry. */
    List<Step> rows(Sql entries, Pipeline pipeline, InputRows input) {
        Sql listed = InputSql.mode(pipeline.input()) == IncrementalMode.SNAPSHOTS
                ? sql(
                        "(select f.*, max(f._as_of) over (partition by {f_values}) as _last from {found} f) f where f._as_of = f._last")
                : sql("{found} f");
        return Lists.concat(
                find(entries, reason.equals(ORPHAN) ? Counter.REJECTED_ORPHANS : Counter.REJECTED),
                forgetSameRows(pipeline, input),
                forgetSamePlaces(pipeline.input()),
                List.of(insert(listed), context.dropWork(found())));
    }

    List<Step> groups(Sql entries) {
        return Lists.concat(
                find(entries, Counter.REJECTED_ORPHANS),
                List.of(forget(sameValues()), insert(sql("{found} f")), context.dropWork(found())));
    }

    /** The entries also have {@code _key}, which is their values without the count, and {@code _copies}. */
    List<Step> keys(Sql entries, boolean waits) {
        // An expression names its relation, and the target of a DELETE has no alias, so this takes a subquery.
        Sql earlier =
                sql("select {r_values} as _entry from {log} r where r.\"table\" = {name} and reason = {reason} and {same_key}")
                        .with("same_key", isFound(context.render(ParkedEntry.key("r")), "_key"));
        Step forget = forget(context.isIn(context.textOperand(Sql.name("values")), earlier));
        return Lists.concat(
                find(entries, Counter.PARKED_KEYS),
                List.of(forget, insert(sql("{found} f"))),
                waits ? new WaitingKeys(context, table).add(Sql.table(found())) : List.of(),
                List.of(context.dropWork(found())));
    }

    private List<Step> forgetSameRows(Pipeline pipeline, InputRows input) {
        if (input.part().isEmpty()
                || !(pipeline.input() instanceof Staging source)
                || source.mode() == IncrementalMode.WATERMARK
                || source.mode() == IncrementalMode.SNAPSHOTS
                || (!pipeline.key().isEmpty() && !reason.equals(NULL_KEY))) {
            return List.of(forget(sameValues()));
        }
        if (!input.part().get().replaces()) {
            // No load has met these rows before.
            return List.of();
        }
        // A partial load replaces an equal entry only if it is from the same file, or from one that is no longer
        // staged.
        Sql same = Sql.of(
                        "{same_values} and ({same_file} or {file} not in (select {unit} from {batches} b where b.source = {source}))")
                .with("same_values", sameValues())
                .with("same_file", isFound(Sql.name("file"), "file"))
                .with("file", context.textOperand(Sql.name("file")))
                .with("unit", operand("b", "unit"))
                .with("batches", ControlTable.BATCHES.table())
                .with("source", context.text(source.name()));
        // Deliveries may share a name. If the log has more such entries than were found, the rest are of other
        // deliveries, and stay.
        String others = context.workTable("rejected_others");
        Sql rest = sql("""
                select {columns} from (select r.*, row_number() over (partition by {r_values} order by r.run desc) as _place
                                       from {log} r where r."table" = {name} and run < {run} and {same}) r
                join (select {f_values} as _entry, count(*) as _copies from {found} f group by 1) n on n._entry = {r_values}
                where r._place > n._copies""").with("columns", LOG.columnNames()).with("same", same);
        Step putBack = context.insert(LOG, Sql.of("select * from {}", Sql.table(others)));
        return Lists.concat(context.createWork(others, rest), List.of(forget(same), putBack, context.dropWork(others)));
    }

    /** Where the same files are only read in another way, the last load's rows have other values in the same places. */
    private List<Step> forgetSamePlaces(Input input) {
        if (!(input instanceof Staging source) || !context.reread().contains(source.name())) {
            return List.of();
        }
        Sql lastRuns = sql(
                "select max(r.run) as _last from {log} r where r.\"table\" = {name} and r.run < {run} group by r.\"file\"");
        return List.of(forget(sql("({file}, \"row\") in (select {f_file}, f.\"row\" from {found} f) and {of_last_run}")
                .with("file", context.textOperand(Sql.name("file")))
                .with("f_file", operand("f", "file"))
                .with("of_last_run", context.isIn(Sql.raw("run"), lastRuns))));
    }

    private Sql sameValues() {
        return isFound(Sql.name("values"), "values");
    }

    private Sql isFound(Sql value, String column) {
        return sql("{value} in (select {column} from {found} f)")
                .with("value", context.textOperand(value))
                .with("column", operand("f", column));
    }

    private List<Step> find(Sql entries, Counter counter) {
        // An engine that takes the log for nearly empty would compare each of its entries with each that is found.
        Step analyze = Step.when(new Condition.FirstTime("analyze the rejects"), context.analyze(LOG.name()));
        return Lists.concat(
                context.createWork(found(), entries), List.of(analyze, counter.of(Clauses.countRows(found()))));
    }

    private Step forget(Sql condition) {
        return context.deleteIfAny(
                LOG, sql("\"table\" = {name} and run < {run} and {condition}").with("condition", condition));
    }

    private Step insert(Sql from) {
        List<Sql> entry = Clauses.columns("f", List.of("file", "detail", "row", "values"));
        return context.insert(
                LOG,
                sql("select {run}, {name}, {reason}, {entry}\nfrom {from}")
                        .with("entry", entry)
                        .with("from", from));
    }

    /** A template over the log, as r, and the entries that this load has found, as f. */
    private Sql sql(String template) {
        return Sql.of(template)
                .withAny("log", LOG.table())
                .withAny("found", Sql.table(found()))
                .withAny("run", Sql.number(context.run()))
                .withAny("name", context.text(table))
                .withAny("reason", context.text(reason))
                .withAny("r_values", operand("r", "values"))
                .withAny("f_values", operand("f", "values"));
    }

    private Sql operand(String relation, String column) {
        return context.textOperand(Sql.column(relation, column));
    }

    private String found() {
        return context.workTable("rejected");
    }
}
