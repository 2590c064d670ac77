package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.rows.ColumnEdit;
import dev.loadstar.internal.plan.rows.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a dated history right when a joined source changes. A join gives today's values to rows of any date, so a row
 * that was seen before keeps the ones that it had, and what differs in the newest is a change as of the build.
 */
record JoinedChanges(Observations known) {
    List<Step> steps() {
        if (columns().isEmpty()) {
            return List.of();
        }
        SqlContext writer = known.writer();
        List<Column> key = known.dimension().naturalKey();
        String seen = writer.workTable("seen");
        String stored = writer.workTable("stored");
        Step keepStored = Step.run(writer.dialect()
                .update(new Update(
                        known.members(),
                        Clauses.namesakes(columns(), "m"),
                        Sql.of("{} m", Sql.table(stored)),
                        Sql.of(
                                "{} and d._at = m._at{}",
                                known.same("d", "m"),
                                known.repeatedHour().andSameInstant("d", "m")))));
        return Lists.concat(
                writer.createWork(seen, lastMoments(), key),
                writer.createWork(changed(), changes(seen), key),
                writer.createWork(stored, storedValues(seen), key),
                List.of(keepStored, forgetOvertaken(), writer.dropWork(seen), writer.dropWork(stored)));
    }

    /** The changes, in the columns of {@link Observations#observed}. */
    Optional<Sql> observed() {
        if (columns().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Sql.of(
                "select {}, {}, 0, {}{} from {} o where o._known = 1",
                Sql.list(Clauses.columns("o", Lists.concat(known.key(), known.attributes()))),
                known.undatedMoment(),
                Sql.number(Observations.JOINED),
                known.repeatedHour().alsoNone(),
                Sql.table(changed())));
    }

    List<Step> cleanUp() {
        return columns().isEmpty() ? List.of() : List.of(known.writer().dropWork(changed()));
    }

    /** For each gathered member, the date of its newest row, and of its last change through a join. */
    private Sql lastMoments() {
        Sql key = Sql.list(Clauses.columns("d", known.key()));
        return Sql.of(
                """
                select {}, {},
                  max(case when l.derived = {} then l.moment end) as _rejoined
                from (select distinct {} from {} m) m join {} d on {} join {} l on {} group by {}""",
                key,
                known.repeatedHour().lastSighting(Sql.of("l.derived < {}", Sql.number(Observations.PRESENCE))),
                Sql.number(Observations.JOINED),
                Sql.list(Clauses.columns("m", known.key())),
                Sql.table(known.members()),
                known.table(),
                known.same("d", "m"),
                ControlTable.OBSERVATIONS.table(),
                isLogged(),
                key);
    }

    /** The newest rows whose joined values are not the current version's. A second change as of one moment corrects the first. */
    private Sql changes(String seen) {
        Sql order = known.repeatedHour().first("m");
        return Sql.of(
                """
                select {}, m._at, case when m._at = s._sighted and {} = s._sighted_order then 1 else 0 end as _known, d.valid_from as _since,
                       case when s._rejoined = {} and s._rejoined = d.valid_from then null else {} end as _seen
                from {} m join {} s on {} join {} d on {} and d.is_current
                where {} >= s._sighted_order and ({} > s._sighted_order or m._at >= s._sighted) and ({}){}""",
                Sql.list(Clauses.columns("m", Lists.concat(known.key(), known.attributes()))),
                order,
                known.moment(known.asOf()),
                known.lastSeen(),
                known.newest(),
                Sql.table(seen),
                known.same("s", "m"),
                known.table(),
                known.same("d", "m"),
                order,
                order,
                differs("d"),
                Sql.raw(known.dimension().upkeep().marksDeletes() ? " and m._present = 1" : ""));
    }

    /**
     * The values in force at each row that was seen before, or that is late and only repeats a later change. An edited
     * expression is computed anew for the rows, where nothing else can have changed their values.
     */
    private Sql storedValues(String seen) {
        Map<String, Sql> values = Clauses.namesakes(columns(), "d");
        known.change().edits().stream()
                .map(ColumnEdit::column)
                .filter(column -> values.containsKey(column) && !known.change().hasNewInput())
                .forEach(column -> values.put(
                        column,
                        Sql.of(
                                "case when s._rejoined is null then {} else {} end",
                                Sql.column("m", column),
                                Sql.column("d", column))));
        return Sql.of(
                """
                select {}, m._at{}, {}
                from {} m join {} s on {}
                join {} d on {}
                join {} c on {} and c.is_current
                left join {} l on {} and l.moment = m._at{} and l.derived < {}
                where ({}) and (l.version is not null
                  or (d.valid_from <= m._at and m._at < d.valid_to and s._rejoined > m._at and not ({})))""",
                Sql.list(Clauses.columns("m", known.key())),
                known.repeatedHour().also(Sql.column("m", RepeatedHour.END)),
                Clauses.aliased(values),
                Sql.table(known.members()),
                Sql.table(seen),
                known.same("s", "m"),
                known.table(),
                known.same("d", "m"),
                known.table(),
                known.same("c", "m"),
                ControlTable.OBSERVATIONS.table(),
                isLogged(),
                known.repeatedHour().andSameInstant(),
                Sql.number(Observations.PRESENCE),
                differs("d"),
                differs("c"));
    }

    /** A late row that joins to other values shows that the member had moved on before the join changed. */
    private Step forgetOvertaken() {
        return Observations.forget(
                known.writer(),
                known.dimension().table().name(),
                Sql.of(
                        "derived = {} and version in (select {} from {} m join {} d on {} where m._known = 0 and d.valid_from >= m._at)",
                        Sql.number(Observations.JOINED),
                        known.version("d"),
                        Sql.table(changed()),
                        known.table(),
                        known.same("d", "m")));
    }

    private Sql isLogged() {
        return Sql.of(
                "l.\"table\" = {} and l.version = {}",
                known.writer().text(known.dimension().table().name()),
                known.version("d"));
    }

    private Sql differs(String version) {
        return known.writer().differ(Clauses.columns(version, columns()), Clauses.columns("m", columns()));
    }

    private List<String> columns() {
        return known.change().joinedColumns();
    }

    private String changed() {
        return known.writer().workTable("rejoined");
    }
}
