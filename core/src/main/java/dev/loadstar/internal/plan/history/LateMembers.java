package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.rows.RejectSql;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Moves tracked roles off the unknown member, with no version, where the member that they waited for has come. Which
 * keys were waited for, and by how many rows, is kept in {@code loadstar_waiting}.
 */
public record LateMembers(Observations known) {
    /** The natural keys that each row looks up, and its batch. */
    Map<String, Sql> evidence() {
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (Lookup role : roles()) {
            for (int i = 0; i < role.by().size(); i++) {
                columns.put(
                        sought(role).get(i),
                        known.writer().stored(role.by().get(i).value()));
            }
        }
        if (!roles().isEmpty() && addedAfter().isPresent()) {
            columns.put(Table.BATCH.name(), known.writer().render(Input.reference(Table.BATCH)));
        }
        return columns;
    }

    List<Step> steps() {
        return roles().stream()
                .map(role -> new Corrections(known)
                        .correct(
                                role.keyColumn(),
                                known.change().hasNewInput()
                                        ? Sql.of("{} and {}", moves(role), waited(role))
                                        : moves(role)))
                .toList();
    }

    /** A row that an earlier load read has waited. Of a new one, only its key tells. */
    private Sql waited(Lookup role) {
        Sql byKey = Sql.of("{} in ({})", Sql.column("m", role.keyColumn()), awaited(role));
        return addedAfter()
                .map(last -> Sql.of("({} <= {} or {})", Sql.column("m", Table.BATCH.name()), Sql.number(last), byKey))
                .orElse(byKey);
    }

    private Optional<Long> addedAfter() {
        return known.change().addedAfter().filter(any -> accumulates());
    }

    private boolean accumulates() {
        return known.dimension().pipeline().input() instanceof Staging source
                && source.growth() != IncrementalMode.WHOLE;
    }

    private List<Lookup> roles() {
        boolean waits =
                known.change().published().filter(old -> old.orphans() > 0).isPresent();
        return known.dimension().lookups().stream()
                .filter(role -> waits && known.change().now().containsKey(role.keyColumn()))
                .toList();
    }

    /** Whether the version d is on the unknown member, and its row m finds one that is new since the last load. */
    private Sql moves(Lookup role) {
        long seen = known.change()
                .published()
                .map(old -> old.seen().get(role.dimension().table().name()))
                .map(Published.Stamp::highestKey)
                .orElse(Dimension.UNKNOWN);
        return Sql.of(
                "{} = {} and {} > {} and d.valid_from <= m._at",
                Sql.column("d", role.keyColumn()),
                Sql.number(Dimension.UNKNOWN),
                Sql.column("m", role.keyColumn()),
                Sql.number(seen));
    }

    /** The members that no more versions move to than waited for them. Of more, some have changed, and nothing tells which. */
    private Sql awaited(Lookup role) {
        SqlContext writer = known.writer();
        String table = known.dimension().table().name();
        List<Sql> key = Lists.concat(Clauses.columns("m", sought(role)), List.of(Sql.column("m", role.keyColumn())));
        KeyCounts moving = KeyCounts.of(
                key,
                Sql.of(
                        "{} d join {} m on {} where d.is_current and {}",
                        known.table(),
                        known.newest(),
                        known.same("d", "m"),
                        moves(role)));
        // Loads of an incremental source may meet the same rows again, so their counts do not add up.
        return Sql.of(
                """
                select {} from ({}) o
                join (select {} as entry, max(w."rows") as waiting
                from {} w where w."table" = {} group by 1) p on p.entry = {}
                where o._copies <= p.waiting""",
                Sql.column("o", Clauses.numbered("k", key.size()).get(key.size() - 1)),
                moving.query(),
                writer.dialect().inListOperand(Sql.column("w", "key"), Type.TEXT),
                ControlTable.WAITING.table(),
                writer.text(table),
                writer.dialect().inListOperand(new RejectSql(writer, table).parkedKey(role), Type.TEXT));
    }

    /** A load of the whole input finds all that still wait. */
    public List<Step> forget() {
        boolean mayHaveAny = known.change()
                .published()
                .map(old -> old.orphans() > 0)
                .orElse(!known.dimension().lookups().isEmpty());
        return mayHaveAny
                ? List.of(known.writer()
                        .forget(ControlTable.WAITING, known.dimension().table().name()))
                : List.of();
    }

    /** Notes the keys of a table of {@code _key} and {@code _copies}, but for those that as many rows wait for already. */
    public static Step await(SqlContext writer, String table, Sql keys) {
        return Step.run(SqlStatement.insert(Sql.of(
                """
                insert into {} ({})
                select {}, f._key, f._copies from {} f
                left join (select {} as entry, max(w."rows") as waiting from {} w where w."table" = {} group by 1) p on p.entry = {}
                where coalesce(p.waiting, 0) < f._copies""",
                ControlTable.WAITING.table(),
                ControlTable.WAITING.columnNames(),
                writer.text(table),
                keys,
                writer.dialect().inListOperand(Sql.column("w", "key"), Type.TEXT),
                ControlTable.WAITING.table(),
                writer.text(table),
                writer.dialect().inListOperand(Sql.column("f", "_key"), Type.TEXT))));
    }

    private List<String> sought(Lookup role) {
        return Clauses.numbered(
                "sought" + known.dimension().lookups().indexOf(role) + "_",
                role.by().size());
    }
}
