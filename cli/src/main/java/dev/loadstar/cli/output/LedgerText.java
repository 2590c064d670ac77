package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.ledger.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** The ledger for a person: a line per table that reads as the row equation, then where the other rows went. */
public final class LedgerText {
    private static final Cell BLANK = Cell.number("");
    private static final int REJECTED = 6;

    private LedgerText() {}

    public static void print(Ledger ledger, Set<String> transforms, Results results) {
        printTables(ledger.tables(), transforms, results);
        close(ledger, results, "Built ");
    }

    static void printTables(List<Ledger.Entry> tables, Set<String> transforms, Results results) {
        boolean merges =
                tables.stream().anyMatch(entry -> entry instanceof Ledger.Loaded loaded && loaded.merged() > 0);
        List<String> header =
                new ArrayList<>(List.of("table", "rows", "read", "loaded", "filtered", "duplicates", "rejected"));
        if (merges) {
            header.add("merged");
        }
        Grid grid = new Grid(results, header);
        tables.forEach(entry -> grid.add(row(entry).subList(0, header.size())));
        grid.flush();
        printNotes(tables, transforms, results);
    }

    /** For a run that only staged. */
    public static void printStaging(Ledger ledger, Set<String> transforms, Results results) {
        Grid grid = new Grid(results, List.of("table", "rows", "read", "rejected"));
        ledger.tables().stream()
                .map(LedgerText::row)
                .forEach(row -> grid.add(List.of(row.get(0), row.get(1), row.get(2), row.get(REJECTED))));
        grid.flush();
        printNotes(ledger.tables(), transforms, results);
        close(ledger, results, "Staged into ");
    }

    private static void close(Ledger ledger, Results results, String done) {
        results.line("");
        results.success(done + Secrets.mask(ledger.warehouse()) + " in " + Amounts.seconds(ledger.took()) + ".");
    }

    private static void printNotes(List<Ledger.Entry> tables, Set<String> transforms, Results results) {
        List<String> notes = tables.stream()
                .flatMap(entry -> notes(entry, transforms.contains(entry.table())).stream())
                .toList();
        if (!notes.isEmpty()) {
            results.line("");
            notes.forEach(results::line);
        }
    }

    private static List<Cell> row(Ledger.Entry entry) {
        List<Cell> row = new ArrayList<>(List.of(
                Cell.text(entry.table()),
                new Cell(Amounts.count(entry.rows()), true, Ink.BOLD),
                count(entry.read(), Ink.PLAIN)));
        Cell rejected = count(entry.rejected(), Ink.RED);
        if (entry instanceof Ledger.Loaded loaded) {
            row.addAll(List.of(
                    count(loaded.loaded(), Ink.PLAIN),
                    count(loaded.filteredInAll(), Ink.YELLOW),
                    count(loaded.duplicates(), Ink.YELLOW),
                    rejected,
                    count(loaded.merged(), Ink.PLAIN)));
        } else {
            row.addAll(List.of(BLANK, BLANK, BLANK, rejected, BLANK));
        }
        return row;
    }

    private static Cell count(long count, Ink ink) {
        return new Cell(Amounts.count(count), true, count == 0 ? Ink.FAINT : ink);
    }

    private static List<String> notes(Ledger.Entry entry, boolean isTransform) {
        List<String> notes = new ArrayList<>();
        BiConsumer<Long, String> note = (rows, what) -> {
            if (rows > 0) {
                notes.add(entry.table() + ": " + Counts.of(rows, "row") + " " + what);
            }
        };
        if (isTransform) {
            note.accept(entry.read(), "read by its select, which now gives " + Amounts.count(entry.rows()));
        }
        note.accept(entry.rejected(), "rejected; see the table loadstar_rejects");
        if (entry instanceof Ledger.Loaded loaded) {
            loaded.filtered().forEach((rule, rows) -> note.accept(rows, "filtered by the rule " + rule));
            loaded.unknown().forEach((role, rows) -> note.accept(rows, "on the unknown member of " + role));
        }
        return notes;
    }
}
