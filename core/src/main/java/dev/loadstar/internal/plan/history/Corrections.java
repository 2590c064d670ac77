package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.rows.ColumnEdit;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What differs from the stored history and yet dates no change: an edit of the model, a member that a role waited for,
 * a date that the source took back. They are settled before anything is compared. In doubt, it is a change.
 */
public record Corrections(Observations known) {
    /** What the gathered rows must hold besides the dimension's columns. */
    public Map<String, Sql> evidence() {
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (ColumnEdit edit : known.change().edits()) {
            edit.earlier()
                    .ifPresent(old -> columns.put(earlier(edit), known.writer().stored(old)));
        }
        columns.putAll(new LateMembers(known).evidence());
        columns.putAll(new Withdrawals(known).evidence());
        return columns;
    }

    public List<Step> steps() {
        return Lists.concat(
                new Withdrawals(known).steps(),
                known.change().edits().stream()
                        .flatMap(edit -> isOnlyEdited(edit).map(members -> correct(edit.column(), members)).stream())
                        .toList(),
                new LateMembers(known).steps(),
                new JoinedChanges(known).steps(),
                keepWhatPrecededHistory());
    }

    /** Gives each current version d the value of its member's newest row m, where they meet a condition. */
    Step correct(String column, Sql condition) {
        return known.writer()
                .update(
                        known.dimension().table(),
                        Clauses.namesakes(List.of(column), "m"),
                        Sql.of("{} m", known.newest()),
                        Sql.of("{} and d.is_current and {}", known.same("d", "m"), condition));
    }

    /** Whether the source still has the value that d holds. Empty if there is no telling. */
    private Optional<Sql> isOnlyEdited(ColumnEdit edit) {
        if (edit.earlier().isPresent()) {
            return Optional.of(holds(edit.column(), earlier(edit)));
        }
        if (!edit.added() && known.change().hasNewInput()) {
            return Optional.empty();
        }
        boolean logged = !edit.added() && known.change().before().containsKey(edit.column());
        // A version that a join began is later than the row that gives its values.
        Sql started =
                Sql.raw(known.change().joinedColumns().contains(edit.column()) ? "" : "d.valid_from <= m._at and ");
        return Optional.of(
                logged && known.isDated() ? Sql.of("{}m._at <= {}", started, known.lastSeen()) : Sql.raw("1 = 1"));
    }

    /** When history is turned on or dated anew, stored values that no row gives any more were true until now, so they are logged. */
    private List<Step> keepWhatPrecededHistory() {
        HistoryChange change = known.change();
        boolean redated = change.terms().redated();
        if (!(change.before().isEmpty() || redated)
                || !change.hasNewInput()
                || HistoryChange.isDerived(known.dimension())) {
            return List.of();
        }
        List<ColumnEdit> unedited = change.now().keySet().stream()
                .filter(column -> redated
                        && change.edits().stream().map(ColumnEdit::column).noneMatch(column::equals))
                .map(column -> new ColumnEdit(column, false, Optional.empty()))
                .toList();
        List<Sql> given = Lists.concat(change.edits(), unedited).stream()
                .filter(edit -> !edit.added())
                .map(edit -> edit.earlier().isPresent()
                        ? Clauses.any(List.of(holds(edit.column(), edit.column()), holds(edit.column(), earlier(edit))))
                        : holds(edit.column(), edit.column()))
                .toList();
        return List.of(Step.run(SqlStatement.insert(Sql.of(
                """
                insert into {} ("table", version, moment, derived)
                select {}, {}, d.valid_from, 0 from {} d join {} m on {}
                where d.is_current and d.valid_from = {}{}
                group by {}, d.valid_from having max(case when {} then 1 else 0 end) = 0""",
                ControlTable.OBSERVATIONS.table(),
                known.writer().text(known.dimension().table().name()),
                known.version("d"),
                known.table(),
                Sql.table(known.members()),
                known.same("d", "m"),
                known.moment(Tracking.History.BEGINNING),
                known.dimension().upkeep().infers()
                        ? Sql.of(" and not {}", Sql.column("d", Tracking.IS_INFERRED.name()))
                        : Sql.EMPTY,
                known.version("d"),
                Clauses.all(given)))));
    }

    private Sql holds(String stored, String gathered) {
        return Sql.of("not ({})", known.writer().dialect().differs(Sql.column("d", stored), Sql.column("m", gathered)));
    }

    private String earlier(ColumnEdit edit) {
        return "_earlier" + known.change().edits().indexOf(edit);
    }
}
