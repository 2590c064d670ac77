package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hints guessed from a query in SQL. Only a plain SELECT is understood; for any other, an empty period is drawn as
 * a gap and never as zero.
 *
 * @param words its tokens, in lower case and without quotes around names
 * @param timeColumns the names of the warehouse's columns that tell a time
 */
record SqlHints(List<String> words, Set<String> timeColumns) implements QueryHints {
    /** Of rows that no query gave. */
    static final SqlHints NONE = new SqlHints(List.of(), Set.of());

    private static final Set<String> CUTS =
            Set.of("having", "qualify", "limit", "fetch", "offset", "top", "over", "sample", "tablesample");

    /** One sum or count, with its own brackets emptied; bare, or in functions that keep a zero. */
    private static final Pattern ADDITIVE = Pattern.compile("(?:(?:round|cast|coalesce|ifnull) \\( )*"
            + "(?:sum|count) \\( \\)(?: filter \\( \\))?"
            + "(?: [*/,](?: [0-9.]+)+| \\)| : :| \\([0-9 ,]+\\)| \\w+)*+");

    static SqlHints of(String sql, Collection<Table> tables) {
        Set<String> calendars = calendars(tables);
        return new SqlHints(
                Lists.map(
                        SqlLexer.PORTABLE.read(sql).tokens(),
                        token -> token.text().toLowerCase(Locale.ROOT).replaceAll("^[\"`]|[\"`]$", "")),
                tables.stream()
                        .flatMap(table -> Stream.concat(
                                table.references().stream()
                                        .filter(key -> calendars.contains(key.table()))
                                        .map(Table.ForeignKey::column),
                                table.columns().stream()
                                        .filter(column -> calendars.contains(table.name())
                                                || column.type().hasDate()
                                                || column.type().equals(Type.TIME))
                                        .map(column -> column.name())))
                        .collect(Collectors.toSet()));
    }

    /** The names of the calendars and the clocks. */
    static Set<String> calendars(Collection<Table> tables) {
        return tables.stream()
                .filter(table -> table.kind() == Table.Kind.DIMENSION
                        && (table.columnNames().contains("iso_week")
                                || table.naturalKey().contains("hour")))
                .map(Table::name)
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<String> name(int column) {
        return Optional.empty();
    }

    /** Guessed from the name: a bare column that is called {@code date} is most likely a calendar's day. */
    @Override
    public boolean isOfCalendar(int column) {
        List<List<String>> selected = selected();
        return column < selected.size()
                && String.join(" ", selected.get(column)).matches("(\\w+ \\. )?\\w*date(_key)?( .*)?")
                && !selected.get(column).contains("(");
    }

    @Override
    public Zero zero(int column) {
        List<List<String>> selected = selected();
        return column < selected.size() && isAdditive(selected.get(column)) ? Zero.ALSO_FOR_NULL : Zero.NEVER;
    }

    @Override
    public boolean ranks(Timeline timeline, List<ShownColumn> columns, List<List<@Nullable Object>> rows) {
        boolean limited = words.contains("limit") || words.contains("fetch");
        if (!timeline.split().isEmpty() && !limited) {
            return false;
        }
        int order = words.lastIndexOf("order");
        if (order < 0 || order + 2 >= words.size()) {
            return false;
        }
        String key = words.get(order + 2);
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).metric())
                .anyMatch(i -> key.equalsIgnoreCase(columns.get(i).name())
                        || key.equals(String.valueOf(i + 1))
                        || (!timeline.followsRows() && isSorted(rows, i)));
    }

    private static boolean isSorted(List<List<@Nullable Object>> rows, int column) {
        List<Double> values = rows.stream()
                .flatMap(row ->
                        row.get(column) instanceof Number number ? Stream.of(number.doubleValue()) : Stream.empty())
                .toList();
        return values.equals(values.stream().sorted().toList())
                || values.equals(
                        values.stream().sorted(Comparator.reverseOrder()).toList());
    }

    @Override
    public Timeline.Completeness whole(Timeline timeline, int rows, boolean truncated) {
        boolean whole = !truncated && Collections.disjoint(words, CUTS) && !filtersTime(timeline);
        return (first, last) -> whole;
    }

    /** Whether a condition names a time, other than to join by it or to set where a linear axis starts or ends. */
    private boolean filtersTime(Timeline timeline) {
        int where = words.contains("where") ? words.lastIndexOf("where") : words.size();
        int end = words.contains("group") ? words.lastIndexOf("group") : words.size();
        int from = Math.min(fromClause() + 1, end);
        boolean plain = Collections.disjoint(words.subList(from, end), Set.of("or", "not"));
        for (int i = from; i < end; i++) {
            String word = words.get(i);
            String next = i + 1 < words.size() ? words.get(i + 1) : "";
            boolean literal = next.startsWith("'");
            if (!literal && (timeColumns.contains(word) || (TimePart.named(word).isPresent() && i > where))) {
                boolean joins = i < where && word.endsWith("_key");
                boolean bounds = plain
                        && timeline.scale().isLinear()
                        && word.matches("(.*_)?(date|year|year_month|at)")
                        && Set.of("=", "<", ">", "between").contains(next)
                        && !(i + 2 < words.size() && words.get(i + 2).equals(">"));
                if (!joins && !bounds) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Where the FROM is that no bracket holds; -1 if there is none. */
    private int fromClause() {
        int depth = 0;
        for (int i = 0; i < words.size(); i++) {
            depth += nesting(words.get(i));
            if (depth == 0 && words.get(i).equals("from")) {
                return i;
            }
        }
        return -1;
    }

    /** The words of each column; none unless the query is one SELECT that lists them. */
    private List<List<String>> selected() {
        int from = fromClause();
        if (from < 0 || !words.get(0).equals("select") || Collections.frequency(words, "select") > 1) {
            return List.of();
        }
        List<List<String>> columns = new ArrayList<>(List.of(new ArrayList<>()));
        int depth = 0;
        for (String word : words.subList(1, from)) {
            depth += nesting(word);
            if (depth == 0 && word.equals(",")) {
                columns.add(new ArrayList<>());
            } else {
                columns.get(columns.size() - 1).add(word);
            }
        }
        return columns.stream().anyMatch(column -> column.lastIndexOf("*") == column.size() - 1) ? List.of() : columns;
    }

    private static boolean isAdditive(List<String> column) {
        List<String> outline = new ArrayList<>();
        int within = 0;
        for (String word : column) {
            if (within == 0) {
                boolean opens = word.equals("(")
                        && !outline.isEmpty()
                        && Set.of("sum", "count", "filter").contains(outline.get(outline.size() - 1));
                within = opens ? 1 : 0;
                outline.add(word);
            } else {
                within += nesting(word);
                if (within == 0) {
                    outline.add(word);
                }
            }
        }
        return ADDITIVE.matcher(String.join(" ", outline)).matches();
    }

    private static int nesting(String word) {
        return word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    }
}
