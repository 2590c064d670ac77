package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.history.LateMembers;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.ParkedEntry;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * Writes what a load set aside to the rejects, in place of the entries that earlier loads wrote for the same rows. A row
 * is known by its values, since its number and its file's name may change. Equal rows are found together, so each keeps
 * an entry. Nothing is counted from the log.
 */
record RejectLog(SqlContext writer, String table, String reason) {
    static final String ORPHAN = "orphan";
    static final String NULL_KEY = "null_key";

    private static final ControlTable LOG = ControlTable.REJECTS;
    private static final List<String> ENTRY = List.of("file", "detail", "row", "values");

    /** Whether the input has a copy of each row for each day. */
    static boolean isDaily(Pipeline pipeline) {
        return pipeline.input() instanceof Staging source && source.growth() == IncrementalMode.SNAPSHOTS;
    }

    List<Step> rows(Sql entries, Pipeline pipeline, InputRows feed) {
        Sql listed = isDaily(pipeline)
                ? Sql.of(
                        "(select f.*, max(f._as_of) over (partition by {}) as _last from {} f) f where f._as_of = f._last",
                        sought(Sql.column("f", "values")),
                        found())
                : allFound();
        return Lists.concat(
                find(entries),
                List.of((reason.equals(ORPHAN) ? Count.Counter.REJECTED_ORPHANS : Count.Counter.REJECTED).of(count())),
                forgetSameRows(pipeline, feed),
                samePlaces(pipeline.input()).map(this::forget).stream().toList(),
                List.of(insert(listed), writer.dropWork(name())));
    }

    List<Step> groups(Sql entries) {
        return Lists.concat(
                find(entries),
                List.of(
                        Count.Counter.REJECTED_ORPHANS.of(count()),
                        forget(sameValues()),
                        insert(allFound()),
                        writer.dropWork(name())));
    }

    /** The entries also have {@code _key}, which is their values without the count, and {@code _copies}. */
    List<Step> keys(Sql entries, boolean waits) {
        Sql sameKey =
                Sql.of("reason = {} and {}", writer.text(reason), isFound(writer.render(ParkedEntry.key("r")), "_key"));
        // An expression names its relation, and the target of a DELETE has no alias.
        Sql earlier = Sql.of(
                "{} in ({})",
                sought(Sql.name("values")),
                writer.dialect()
                        .detached(Sql.of(
                                "select {} as _entry from {} r where r.\"table\" = {} and {}",
                                sought(Sql.column("r", "values")),
                                LOG.table(),
                                writer.text(table),
                                sameKey)));
        return Lists.concat(
                find(entries),
                List.of(Count.Counter.PARKED_KEYS.of(count()), forget(earlier), insert(allFound())),
                waits
                        ? Lists.concat(
                                List.of(LateMembers.await(writer, table, found())),
                                writer.analyze(ControlTable.WAITING.name()))
                        : List.of(),
                List.of(writer.dropWork(name())));
    }

    private List<Step> forgetSameRows(Pipeline pipeline, InputRows feed) {
        if (feed.part().isEmpty()
                || !(pipeline.input() instanceof Staging source)
                || source.growth() == IncrementalMode.WATERMARK
                || source.growth() == IncrementalMode.SNAPSHOTS
                || (!pipeline.key().isEmpty() && !reason.equals(NULL_KEY))) {
            return List.of(forget(sameValues()));
        }
        if (!feed.replaces()) {
            // No load has met these rows before.
            return List.of();
        }
        // A part is of some files only, and an equal row of another file that is staged is another row.
        Sql same = Sql.of(
                "{} and ({} or {} not in (select {} from {} b where b.source = {}))",
                sameValues(),
                isFound(Sql.name("file"), "file"),
                sought(Sql.name("file")),
                sought(Sql.column("b", "unit")),
                ControlTable.BATCHES.table(),
                writer.text(source.name()));
        // Deliveries may share a name, so the entries beyond as many as were found are of the other ones.
        String others = writer.workTable("rejected_others");
        Sql beyond = Sql.of(
                """
                select {} from (select r.*, row_number() over (partition by {} order by r.run desc) as _place
                from {} r where r."table" = {} and {}) r
                join (select {} as _entry, count(*) as _copies from {} f group by 1) n on n._entry = {}
                where r._place > n._copies""",
                LOG.columnNames(),
                sought(Sql.column("r", "values")),
                LOG.table(),
                writer.text(table),
                earlier(same),
                sought(Sql.column("f", "values")),
                found(),
                sought(Sql.column("r", "values")));
        return Lists.concat(
                writer.createWork(others, beyond),
                List.of(
                        forget(same),
                        Step.run(SqlStatement.insert(Sql.of(
                                "insert into {} ({}) select * from {}",
                                LOG.table(),
                                LOG.columnNames(),
                                Sql.table(others)))),
                        writer.dropWork(others)));
    }

    /** Where the same files are only read in another way, the last load's rows have other values in the same places. */
    private Optional<Sql> samePlaces(Input input) {
        if (!(input instanceof Staging source) || !writer.reread().contains(source.name())) {
            return Optional.empty();
        }
        return Optional.of(Sql.of(
                "({}, \"row\") in (select {}, f.\"row\" from {} f) and run in ({})",
                sought(Sql.name("file")),
                sought(Sql.column("f", "file")),
                found(),
                writer.dialect()
                        .detached(Sql.of(
                                "select max(r.run) as _last from {} r where r.\"table\" = {} and r.run < {} group by r.\"file\"",
                                LOG.table(),
                                writer.text(table),
                                Sql.number(writer.run())))));
    }

    private Sql sameValues() {
        return isFound(Sql.name("values"), "values");
    }

    private Sql isFound(Sql value, String column) {
        return Sql.of("{} in (select {} from {} f)", sought(value), sought(Sql.column("f", column)), found());
    }

    /** An engine that takes the log for nearly empty would compare each of its entries with each that is found. */
    private List<Step> find(Sql entries) {
        return Lists.concat(
                writer.createWork(name(), entries),
                List.of(Step.when(new Condition.FirstTime("analyze the rejects"), writer.analyze(LOG.name()))));
    }

    private Step forget(Sql condition) {
        return writer.delete(LOG, Sql.of("\"table\" = {} and {}", writer.text(table), earlier(condition)));
    }

    private Sql earlier(Sql condition) {
        return Sql.of("run < {} and {}", Sql.number(writer.run()), condition);
    }

    private Step insert(Sql from) {
        return Step.run(SqlStatement.insert(Sql.of(
                "insert into {} ({})\nselect {}, {}, {}, {}\nfrom {}",
                LOG.table(),
                LOG.columnNames(),
                Sql.number(writer.run()),
                writer.text(table),
                writer.text(reason),
                Sql.list(Clauses.columns("f", ENTRY)),
                from)));
    }

    private Sql sought(Sql text) {
        return writer.dialect().inListOperand(text, Type.TEXT);
    }

    private Sql count() {
        return Sql.of("select count(*) from {}", found());
    }

    private Sql allFound() {
        return Sql.of("{} f", found());
    }

    private Sql found() {
        return Sql.table(name());
    }

    private String name() {
        return writer.workTable("rejected");
    }
}
