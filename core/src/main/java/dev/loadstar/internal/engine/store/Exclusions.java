package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Column;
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

/** The excluded names that the logs have been cleared of, and the clearing. */
public record Exclusions(Session session) {
    private static final String OLD = Transaction.WORK + "old_rejects";
    private static final ControlTable LOG = ControlTable.REJECTS;
    private static final int PAGE = 10_000;

    /** What an entry of the rejects says of its row. */
    public record Entry(String table, String reason, boolean hasFile, String detail, String values) {}

    /** By source. */
    public Map<String, Set<String>> cleared() {
        return ControlTable.EXCLUSIONS.read(session, "source").stream()
                .collect(Collectors.groupingBy(
                        row -> row.text(0), Collectors.mapping(row -> row.text(1), Collectors.toSet())));
    }

    public void save(String source, Set<String> names) {
        ControlTable.EXCLUSIONS.delete(session, "source", source);
        names.forEach(name -> ControlTable.EXCLUSIONS.insert(session, source, name));
    }

    /** By each table that has entries, the files that they name. */
    public Map<String, Set<String>> listed() {
        Map<String, Set<String>> files = new TreeMap<>();
        session.stream(
                Sql.of("select distinct \"table\", \"file\" from {}", LOG.table()),
                List.of(Type.TEXT, Type.TEXT),
                row -> files.computeIfAbsent(row.text(0), table -> new HashSet<>())
                        .add(text(row, 1)));
        return files;
    }

    /** Edits or drops each entry of some tables, a page at a time, since a connection cannot read while it loads. */
    public void rewrite(Set<String> tables, Function<Entry, Optional<Entry>> edit) {
        if (tables.isEmpty()) {
            return;
        }
        Sql chosen = Sql.of("\"table\" in ({})", literals(tables));
        session.execute(session.backend()
                .dialect()
                .createWorkTable(
                        OLD,
                        Sql.of(
                                "select r.*, row_number() over (order by r.run, r.\"row\") as _place from {} r where {}",
                                LOG.table(),
                                chosen),
                        List.of()));
        session.run(open -> session.transaction().delete(LOG.name(), Optional.of(chosen)));
        long entries = session.number(Sql.of("select count(*) from {}", Sql.table(OLD)));
        for (long done = 0; done < entries; done += PAGE) {
            Sql page = Sql.of(
                    "select {} from {} where _place > {} and _place <= {} order by _place",
                    LOG.columnNames(),
                    Sql.table(OLD),
                    Sql.number(done),
                    Sql.number(done + PAGE));
            Iterator<@Nullable Object[]> edited =
                    session.query(page, LOG.columns().stream().map(Column::type).toList()).stream()
                            .flatMap(row -> edited(row, edit).stream())
                            .iterator();
            Rows rows = () -> ValueBatch.batches(() -> edited.hasNext() ? edited.next() : null, () -> {});
            session.call(connection -> session.warehouse()
                    .loader()
                    .load(
                            connection,
                            session.transaction().addTo(LOG.name()),
                            LOG.columns(),
                            List.of(),
                            rows,
                            count -> {}));
        }
        session.execute(SqlStatement.dropTable(OLD));
    }

    private static Optional<@Nullable Object[]> edited(Row row, Function<Entry, Optional<Entry>> edit) {
        List<@Nullable Object> old = row.values();
        return edit.apply(new Entry(row.text(1), row.text(2), old.get(3) != null, text(row, 4), text(row, 6)))
                .map(entry -> new @Nullable Object[] {
                    old.get(0), old.get(1), old.get(2), old.get(3), entry.detail(), old.get(5), entry.values()
                });
    }

    /** Puts a note in the place of some stored errors. */
    public void replaceErrors(Predicate<String> chosen, String note) {
        for (Row row : ControlTable.RUNS.select(session, Sql.raw("where \"error\" is not null"))) {
            if (chosen.test(row.text(6))) {
                @Nullable Object[] run = row.values().toArray();
                run[6] = note;
                ControlTable.RUNS.delete(session, "run", row.number(0));
                ControlTable.RUNS.insert(session, run);
            }
        }
    }

    private Sql literals(Set<String> names) {
        return Sql.list(names.stream()
                .sorted()
                .map(name -> session.literal(name, Type.TEXT))
                .toList());
    }

    private static String text(Row row, int column) {
        return Objects.toString(row.values().get(column), "");
    }
}
