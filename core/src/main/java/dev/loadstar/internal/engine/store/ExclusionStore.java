package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Type;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Clears the values of excluded columns from the rejects and from stored errors, and records which columns that was done for. */
public record ExclusionStore(Session session) {
    private static final String OLD = Transaction.WORK + "old_rejects";
    private static final ControlTable LOG = ControlTable.REJECTS;
    private static final int PAGE = 10_000;

    /** What an entry of the rejects says of its row. */
    public record Entry(String table, String reason, boolean hasFile, String detail, String values) {}

    /** The columns that have been cleared, by source. */
    public Map<String, Set<String>> cleared() {
        return rows(ControlTable.EXCLUSIONS).orderedBy("source").stream()
                .collect(Collectors.groupingBy(
                        row -> row.text("source"), Collectors.mapping(row -> row.text("name"), Collectors.toSet())));
    }

    public void save(String source, Set<String> names) {
        rows(ControlTable.EXCLUSIONS).delete("source", source);
        names.forEach(name -> rows(ControlTable.EXCLUSIONS).insert(source, name));
    }

    /** The files that the rejects name, by table. */
    public Map<String, Set<String>> listed() {
        Map<String, Set<String>> files = new TreeMap<>();
        session.stream(
                Sql.of("select distinct \"table\", \"file\" from {}", LOG.table()),
                List.of(Type.TEXT, Type.TEXT),
                row -> files.computeIfAbsent(row.text(0), table -> new HashSet<>())
                        .add(Objects.toString(row.values().get(1), "")));
        return files;
    }

    /** Edits or drops each entry of some tables, a page at a time, since a connection cannot read while it loads. */
    public void rewrite(Set<String> tables, Function<Entry, Optional<Entry>> edit) {
        if (tables.isEmpty()) {
            return;
        }
        List<Sql> names = tables.stream()
                .sorted()
                .map(name -> session.literal(name, Type.TEXT))
                .toList();
        Sql chosen = Sql.of("\"table\" in ({})", Sql.list(names));
        Sql numbered = Sql.of(
                        "select r.*, row_number() over (order by r.run, r.\"row\") as _place from {log} r where {chosen}")
                .with("log", LOG.table())
                .with("chosen", chosen);
        session.execute(session.backend().dialect().createWorkTable(OLD, numbered, List.of()));
        session.run(open -> session.transaction().delete(LOG.name(), Optional.of(chosen)));
        long entries = session.number(Sql.of("select count(*) from {}", Sql.table(OLD)));
        for (long done = 0; done < entries; done += PAGE) {
            Sql page = Sql.of(
                    "where _place > {} and _place <= {} order by _place", Sql.number(done), Sql.number(done + PAGE));
            Iterator<@Nullable Object[]> edited = rows(LOG).select(Sql.table(OLD), page).stream()
                    .flatMap(row -> edited(row, edit).stream())
                    .iterator();
            Rows rows = () -> ValueBatch.batches(() -> edited.hasNext() ? edited.next() : null, () -> {});
            session.load(LOG.name(), LOG.columns(), List.of(), rows, count -> {});
        }
        session.execute(SqlStatement.dropTable(OLD));
    }

    private static Optional<@Nullable Object[]> edited(ControlRows.Entry row, Function<Entry, Optional<Entry>> edit) {
        Entry old = new Entry(
                row.text("table"),
                row.text("reason"),
                row.find("file", String.class).isPresent(),
                row.find("detail", String.class).orElse(""),
                row.find("values", String.class).orElse(""));
        return edit.apply(old).map(entry -> row.with(Map.of("detail", entry.detail(), "values", entry.values())));
    }

    /** Puts a note in the place of some stored errors. */
    public void replaceErrors(Predicate<String> chosen, String note) {
        for (ControlRows.Entry run : rows(ControlTable.RUNS).where(Sql.raw("\"error\" is not null"))) {
            if (chosen.test(run.text("error"))) {
                rows(ControlTable.RUNS).replace(run.with(Map.of("error", note)));
            }
        }
    }

    private ControlRows rows(ControlTable table) {
        return new ControlRows(session, table);
    }
}
