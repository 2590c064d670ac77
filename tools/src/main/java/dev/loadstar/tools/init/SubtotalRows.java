package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.TotalWord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds a report's rows that are labelled as totals, and are the sums of rows above them. "Colgate Total" is only labelled so. */
final class SubtotalRows {
    /** A larger table is no report. */
    private static final int MOST_ROWS = 200_000;

    private static final int MOST_LABELS = 3;
    private static final int MOST_GROUPS = 1_000;
    private static final double ROUNDING = 0.001;
    private static final Pattern WORD = Pattern.compile(TotalWord.ANY);
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[ :-]");

    private final StagedColumn label;
    private final List<Sum> sums;
    private final Set<String> words = new TreeSet<>();
    private long labelled;

    /** One column of numbers, and how its labelled rows fare. */
    private static final class Sum {
        /** The running sum at each labelled row. A total of several groups starts at an earlier one. */
        private final Deque<Double> starts = new ArrayDeque<>(List.of(0.0));

        private double running;
        private long terms;
        private long matches;
        private boolean addsSeveral;

        void add(double value) {
            running += value;
            terms += value == 0 ? 0 : 1;
        }

        void close(double total) {
            if (starts.stream().anyMatch(start -> Math.abs(running - start - total) <= Math.abs(total) * ROUNDING)) {
                matches++;
                addsSeveral |= terms > 1 && total != 0;
            }
            terms = 0;
            starts.addFirst(running);
            if (starts.size() > MOST_GROUPS) {
                starts.removeLast();
            }
        }
    }

    private SubtotalRows(StagedColumn label, int numbers) {
        this.label = label;
        sums = Lists.generate(numbers, i -> new Sum());
    }

    /** Gives the table's source a rule for each column that labels subtotals. */
    static void leaveOut(StagedTable table, DataProbe probe, Notes notes) {
        List<StagedColumn> labels = table.columns().stream()
                .filter(StagedColumn::isText)
                .limit(MOST_LABELS)
                .toList();
        List<StagedColumn> numbers = Lists.filter(table.columns(), StagedColumn::isMeasure);
        if (table.rows() > MOST_ROWS || labels.isEmpty() || numbers.isEmpty()) {
            return;
        }
        List<SubtotalRows> columns = Lists.map(labels, label -> new SubtotalRows(label, numbers.size()));
        probe.rows(table, Lists.concat(labels, numbers), row -> {
            List<SubtotalRows> saying = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                if (row.values().get(i) instanceof String text && columns.get(i).saysTotal(text)) {
                    saying.add(columns.get(i));
                }
            }
            for (int i = 0; i < numbers.size(); i++) {
                double value = row.values().get(labels.size() + i) instanceof Number number ? number.doubleValue() : 0;
                for (SubtotalRows column : columns) {
                    if (saying.isEmpty()) {
                        column.sums.get(i).add(value);
                    } else if (saying.contains(column)) {
                        column.sums.get(i).close(value);
                    }
                }
            }
        });
        columns.stream().filter(column -> column.labelled > 0).forEach(column -> column.draft(table, notes));
    }

    private boolean saysTotal(String text) {
        List<String> found = BETWEEN_WORDS
                .splitAsStream(text)
                .filter(word -> WORD.matcher(word.toLowerCase(Locale.ROOT)).matches())
                .toList();
        words.addAll(found);
        labelled += found.isEmpty() ? 0 : 1;
        return !found.isEmpty();
    }

    private void draft(StagedTable table, Notes notes) {
        DraftSource source = table.source();
        long matches = sums.stream()
                .filter(sum -> sum.addsSeveral)
                .mapToLong(sum -> sum.matches)
                .max()
                .orElse(0);
        String rule = "not regexp_like(coalesce(" + label.expression() + ", ''), '(^|[ :-])(" + String.join("|", words)
                + ")([ :-]|$)')";
        String found = table.label(label) + " says " + String.join(" or ", words) + " in " + Counts.of(labelled, "row");
        if (matches == labelled) {
            String name = source.rules.isEmpty() ? "no_subtotal" : "no_subtotal_" + (source.rules.size() + 1);
            source.rules.put(name, rule);
            notes.warn(
                    source.notes,
                    found + " with the sum of the rows above. The rule `" + name
                            + "` leaves such subtotals out of the star.");
        } else if (matches * 2 >= labelled || source.options.containsKey("skip_footer")) {
            notes.warn(
                    source.notes,
                    found + ", not all with the sum of the rows above. If they are subtotals, give the fact the rule `"
                            + rule + "`.");
        }
    }
}
