package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.profile.Profile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A profile for a person: a table for each source, then a line for each claim. */
public final class ProfileText {
    private static final int WIDEST_VALUE = 26;

    private ProfileText() {}

    public static void print(Profile profile, Results results) {
        profile.sources().forEach(source -> print(source, results));
        for (Verdict verdict : profile.claims()) {
            String claim = verdict.table() + ": " + verdict.claim();
            if (verdict.rows() == 0) {
                results.line(results.style().paint(Ink.GREEN, "holds ") + "  " + Printable.oneLine(claim));
            } else {
                results.line(results.style().paint(Ink.RED, "broken") + "  " + Printable.oneLine(claim) + ", but for "
                        + Counts.of(verdict.rows(), "row"));
                Values.table(verdict.columns(), verdict.examples())
                        .lines()
                        .skip(1)
                        .forEach(line -> results.line("      " + Printable.oneLine(line)));
            }
        }
    }

    private static void print(Profile.SourceProfile source, Results results) {
        results.line(results.style().paint(Ink.BOLD, source.name()) + ": " + Counts.of(source.rows(), "row"));
        Grid grid = new Grid(results, List.of("column", "type", "nulls", "distinct", "min", "max"));
        for (Profile.ColumnProfile column : source.columns()) {
            grid.add(List.of(
                    Cell.text(column.name()),
                    Cell.text(column.type()
                            + column.couldBe()
                                    .map(type -> " (could be " + type + ")")
                                    .orElse("")),
                    Cell.number(Amounts.count(column.nulls())),
                    Cell.number(Amounts.count(column.distinct())),
                    value(column.least()),
                    value(column.greatest())));
        }
        grid.flush();
        results.line(
                source.unique().isEmpty()
                        ? "No column is unique."
                        : "Unique: " + String.join(", ", source.unique()) + ".");
        results.line("");
    }

    private static Cell value(@Nullable Object value) {
        String text = value == null ? "" : Values.format(value);
        boolean cut = value instanceof String && text.codePointCount(0, text.length()) > WIDEST_VALUE;
        return Cell.text(cut ? text.substring(0, text.offsetByCodePoints(0, WIDEST_VALUE - 3)) + "..." : text);
    }
}
