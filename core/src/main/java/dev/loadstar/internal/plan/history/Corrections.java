package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Differences from the stored history that are no change in the data, and so start no version: an edit of the model, a
 * member that a role waited for, a date that the source took back. They are settled before anything is compared. Where
 * there is no telling, a difference counts as a change.
 */
public record Corrections(HistorySql history) {
    /** What the input's rows must hold for this, besides the dimension's columns. */
    public Map<String, Sql> columns() {
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (ColumnEdit edit : history.change().edits()) {
            edit.earlier()
                    .ifPresent(
                            old -> columns.put(earlier(edit), history.context().stored(old)));
        }
        columns.putAll(new LateMembers(history).columns());
        columns.putAll(new Withdrawals(history).columns());
        return columns;
    }

    public List<Step> steps() {
        List<Step> edits = new ArrayList<>();
        history.change()
                .edits()
                .forEach(edit ->
                        isOnlyEdited(edit).ifPresent(members -> edits.addAll(correct(edit.column(), members))));
        return Lists.concat(
                new Withdrawals(history).steps(),
                edits,
                new LateMembers(history).steps(),
                new JoinedChanges(history).steps(),
                keepWhatPrecededHistory());
    }

    /**
     * Gives each current version d the value of its member's newest row m, where they meet a condition. That is tested
     * beforehand, as not every engine takes a subquery on d in an update.
     */
    List<Step> correct(String column, Sql condition) {
        SqlContext context = history.context();
        String due = context.workTable("corrected");
        Sql values = history.sql("""
                select {d_surrogate} as _version, {value} from {dimension} d join {newest} m on {d_is_m}
                where d.is_current and {condition}""").with("value", Sql.column("m", column)).with("condition", condition);
        Step update = context.update(
                history.dimension().tableName(),
                Clauses.byName("m", List.of(column)),
                Clauses.table(due, "m"),
                history.sql("{d_surrogate} = m._version"));
        return Lists.concat(
                context.createWork(due, values, List.of(new Column("_version", Type.INTEGER))),
                List.of(update, context.dropWork(due)));
    }

    /** Whether the source still has the value that d holds. Empty if there is no telling. */
    private Optional<Sql> isOnlyEdited(ColumnEdit edit) {
        HistoryChange change = history.change();
        if (edit.earlier().isPresent()) {
            return Optional.of(holds(edit.column(), earlier(edit)));
        }
        if (!edit.added() && change.hasNewInput()) {
            return Optional.empty();
        }
        boolean logged = !edit.added() && change.before().containsKey(edit.column());
        // A version that a join began is later than the row that gives its values.
        Sql started = Clauses.onlyIf(!change.joinedColumns().contains(edit.column()), "d.valid_from <= m._at and ");
        return Optional.of(
                logged && history.isDated() ? Sql.of("{}m._at <= {}", started, history.lastSeen()) : Clauses.ALWAYS);
    }

    /** When history is turned on or dated anew, stored values that no row gives any more were true until now, so they are logged. */
    private List<Step> keepWhatPrecededHistory() {
        HistoryChange change = history.change();
        boolean redated = change.ruleChange().redated();
        if (!(change.before().isEmpty() || redated)
                || !change.hasNewInput()
                || HistoryChange.isRecomputed(history.dimension())) {
            return List.of();
        }
        List<Sql> given = new ArrayList<>();
        for (ColumnEdit edit : Lists.filter(change.edits(), edit -> !edit.added())) {
            Sql same = holds(edit.column(), edit.column());
            given.add(
                    edit.earlier().isPresent()
                            ? Clauses.any(List.of(same, holds(edit.column(), earlier(edit))))
                            : same);
        }
        List<String> edited = Lists.map(change.edits(), ColumnEdit::column);
        change.now().keySet().stream()
                .filter(column -> redated && !edited.contains(column))
                .forEach(column -> given.add(holds(column, column)));
        Sql insert = history.sql("""
                insert into {log} ("table", version, moment, derived)
                select {name}, {d_surrogate}, d.valid_from, 0 from {dimension} d join {members} m on {d_is_m}
                where d.is_current and d.valid_from = {beginning}{real}
                group by {d_surrogate}, d.valid_from having max(case when {given} then 1 else 0 end) = 0""")
                .with(
                        "real",
                        history.dimension().tracking().infers() ? history.sql(" and not {d_is_inferred}") : Sql.EMPTY)
                .with("given", Clauses.all(given));
        return List.of(Step.run(SqlStatement.insert(insert)));
    }

    private Sql holds(String stored, String input) {
        return Sql.of("not ({})", history.context().dialect().differs(Sql.column("d", stored), Sql.column("m", input)));
    }

    private String earlier(ColumnEdit edit) {
        return "_earlier" + history.change().edits().indexOf(edit);
    }
}
