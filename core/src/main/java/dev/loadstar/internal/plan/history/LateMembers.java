package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.rows.RejectSql;
import dev.loadstar.internal.plan.rows.WaitingKeys;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Moves a tracked role off the unknown member when the member that it waited for has come. That is a correction, and
 * starts no version. {@link WaitingKeys} tells it from a row that really changed.
 */
public record LateMembers(HistorySql history) {
    /** The natural keys that each row looks up, and its batch. */
    Map<String, Sql> columns() {
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (Lookup role : Lookup.withEarlier(history.dimension().lookups(), roles())) {
            for (int i = 0; i < role.by().size(); i++) {
                columns.put(
                        keyNames(role).get(i),
                        history.context().stored(role.by().get(i).value()));
            }
        }
        if (!roles().isEmpty() && addedAfter().isPresent()) {
            columns.put(Table.BATCH.name(), history.context().render(Input.reference(Table.BATCH)));
        }
        return columns;
    }

    /** A role goes before those that it is looked up through, while their keys still show that they waited. */
    List<Step> steps() {
        List<Lookup> all = history.dimension().lookups();
        return roles().stream()
                .sorted(Comparator.comparingInt(role -> -role.earlier(all).size()))
                .flatMap(role -> new Corrections(history).correct(role.keyColumn(), isLateThroughAny(role)).stream())
                .toList();
    }

    private Sql isLateThroughAny(Lookup role) {
        List<Lookup> chain = Lookup.withEarlier(history.dimension().lookups(), List.of(role));
        return chain.size() == 1
                ? isLate(role)
                : Sql.of("({})", Clauses.any(Clauses.each("({})", Lists.map(chain, this::isLate))));
    }

    private Sql isLate(Lookup role) {
        return history.change().hasNewInput() ? Sql.of("{} and {}", moves(role), waited(role)) : moves(role);
    }

    /** Whether row m was waiting for its member: an earlier load read its batch, or its key is among the awaited ones. */
    private Sql waited(Lookup role) {
        Sql byKey = Sql.of("{} in ({})", Sql.column("m", role.keyColumn()), awaited(role));
        return addedAfter()
                .map(last -> Sql.of("({batch} <= {last} or {by_key})")
                        .with("batch", Sql.column("m", Table.BATCH.name()))
                        .with("last", last)
                        .with("by_key", byKey))
                .orElse(byKey);
    }

    private Optional<Long> addedAfter() {
        boolean accumulates = InputSql.mode(history.dimension().pipeline().input()) != IncrementalMode.WHOLE;
        return accumulates ? history.change().addedAfter() : Optional.empty();
    }

    private Optional<Boolean> hadOrphans() {
        return history.change().published().map(old -> old.orphans() > 0);
    }

    private List<Lookup> roles() {
        return Lists.filter(
                history.dimension().lookups(),
                role -> hadOrphans().orElse(false) && history.change().now().containsKey(role.keyColumn()));
    }

    /** Whether the version d is on the unknown member, and its row m finds one that is new since the last load. */
    private Sql moves(Lookup role) {
        long seen = history.change()
                .published()
                .map(old -> old.seen().get(role.dimension().tableName()))
                .map(Published.LookupState::highestKey)
                .orElse(Dimension.UNKNOWN);
        return history.sql("{d_role} = {unknown} and {m_role} > {seen} and d.valid_from <= m._at")
                .with("d_role", Sql.column("d", role.keyColumn()))
                .with("m_role", Sql.column("m", role.keyColumn()))
                .with("seen", seen);
    }

    /**
     * The members that were waited for. If more rows point at a member than were parked for it, some really changed, and
     * nothing tells which, so none counts as a correction.
     */
    private Sql awaited(Lookup role) {
        SqlContext context = history.context();
        String table = history.dimension().tableName();
        KeyCounts moving = KeyCounts.of(
                Clauses.columns("m", Lists.concat(keyNames(role), List.of(role.keyColumn()))),
                history.sql("from {dimension} d join {newest} m on {d_is_m} where d.is_current and {moves}")
                        .with("moves", moves(role)));
        return Sql.of(
                        "select {member} from ({moving}) o\njoin ({waiting}) p on p.entry = {key}\nwhere o._copies <= p.waiting")
                .with("member", moving.key("o").get(role.by().size()))
                .with("moving", moving.query())
                .with("waiting", new WaitingKeys(context, table).query())
                .with("key", context.textOperand(new RejectSql(context, table).parkedKey(role)));
    }

    /** Forgets the waiting keys, since a load of the whole input finds all that still wait. */
    public List<Step> forget() {
        return hadOrphans().orElse(!history.dimension().lookups().isEmpty())
                ? List.of(history.context()
                        .forget(ControlTable.WAITING, history.dimension().tableName()))
                : List.of();
    }

    private List<String> keyNames(Lookup role) {
        return Clauses.numbered(
                "sought" + history.dimension().lookups().indexOf(role) + "_",
                role.by().size());
    }
}
