package dev.loadstar.tools.catalog;

import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.metric.role.Roles;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a fact is best shown over time.
 *
 * @param role the calendar role that says when its events happened
 * @param by the column or expression that groups by the period
 * @param where leaves out a few rows from long before the others, which would squeeze those into a corner
 */
public record Trend(String role, Period period, String by, Optional<String> where, String description) {
    /** The steps of a time axis. */
    public enum Period {
        DAY("date", 6, 70),
        WEEK("week_start", 27, 300),
        MONTH("year_month", 364, 8 * 366),
        YEAR("year", Long.MAX_VALUE, Long.MAX_VALUE);

        private final String column;
        private final long widestStep;
        private final long longestSpan;

        Period(String column, long widestStep, long longestSpan) {
            this.column = column;
            this.widestStep = widestStep;
            this.longestSpan = longestSpan;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Dates that do not say when the event happened, the least telling first. */
    private static final List<Pattern> SIDE_DATES = List.of(
            Pattern.compile("modif|updat|edited|load|birth|dob"),
            Pattern.compile("due|limit|estimat|expect|requir|expir|cancel|return|(?<![a-z])end"),
            Pattern.compile("ship|deliver|approv|dropoff|clos"));

    private static final int STRAYS_AMONG = 200;

    /** Empty if the fact has no calendar role with rows on two days. */
    public static Optional<Trend> of(OpenWarehouse warehouse, Table fact) {
        Roles roles = new Roles(warehouse.model(), warehouse.state().shapes());
        FactScope scope = new FactScope(fact, roles, Set.of());
        List<RoleStep> calendars = new ArrayList<>(scope.calendars());
        calendars.sort(Comparator.comparingInt(role -> sideness(role.path())));
        for (RoleStep role : calendars) {
            String day = roles.dayOf(role.table().name()).orElseThrow();
            if (!role.table().columns().contains(new Column(day, Type.DATE))) {
                // The model has named another column since the build.
                continue;
            }
            NavigableMap<LocalDate, Long> days = rowsByDay(warehouse, fact, role, day);
            if (days.size() > 1) {
                boolean generated = roles.generated(role.table().name()).isPresent();
                return Optional.of(over(role.path(), day, generated, days));
            }
        }
        return Optional.empty();
    }

    private static int sideness(String role) {
        return IntStream.range(0, SIDE_DATES.size())
                .filter(i -> SIDE_DATES.get(i).matcher(role).find())
                .map(i -> SIDE_DATES.size() - i)
                .findFirst()
                .orElse(0);
    }

    private static NavigableMap<LocalDate, Long> rowsByDay(
            OpenWarehouse warehouse, Table fact, RoleStep role, String day) {
        Sql query = Sql.of("select {day}, count(*) from {fact} f join {calendar} c on {pointer} = {key} group by {day}")
                .with("day", Sql.column("c", day))
                .with("fact", fact)
                .with("calendar", role.table())
                .with("pointer", Sql.column("f", role.key().column()))
                .with("key", Sql.column("c", role.key().key()));
        NavigableMap<LocalDate, Long> days = new TreeMap<>();
        warehouse.session().stream(query, List.of(Type.DATE, Type.INTEGER), row -> {
            if (row.values().get(0) instanceof LocalDate date) {
                days.put(date, row.number(1));
            }
        });
        return days;
    }

    private static Trend over(String role, String day, boolean generated, NavigableMap<LocalDate, Long> days) {
        LocalDate first = firstWithoutStrays(days);
        List<LocalDate> shown = List.copyOf(days.tailMap(first).keySet());
        long span = ChronoUnit.DAYS.between(first, days.lastKey());
        // Monthly figures would leave most days and weeks empty, however short their span.
        long step = IntStream.range(1, shown.size())
                .mapToLong(i -> ChronoUnit.DAYS.between(shown.get(i - 1), shown.get(i)))
                .min()
                .orElse(1);
        Period period = Stream.of(Period.values())
                .filter(one -> span <= one.longestSpan && step <= one.widestStep)
                .findFirst()
                .orElseThrow();
        String column = role + "." + day;
        boolean cut = first.isAfter(days.firstKey());
        return new Trend(
                role,
                period,
                generated
                        ? role + "." + period.column
                        : period.word() + "=date_trunc('" + period.word() + "', " + column + ")",
                cut ? Optional.of(column + " >= '" + first + "'") : Optional.empty(),
                "By " + period.word() + " of " + role.replace('_', ' ')
                        + (cut ? ", without the few rows before " + first : "") + ".");
    }

    /** The first day, or the one after a gap that is longer than all that follows it and has hardly a row before it. */
    private static LocalDate firstWithoutStrays(NavigableMap<LocalDate, Long> days) {
        long allowed = days.values().stream().mapToLong(Long::longValue).sum() / STRAYS_AMONG;
        LocalDate first = days.firstKey();
        for (Map.Entry<LocalDate, Long> day : days.headMap(days.lastKey()).entrySet()) {
            allowed -= day.getValue();
            if (allowed < 0) {
                break;
            }
            LocalDate next = Objects.requireNonNull(days.higherKey(day.getKey()));
            if (ChronoUnit.DAYS.between(day.getKey(), next) > ChronoUnit.DAYS.between(next, days.lastKey())) {
                first = next;
            }
        }
        return first;
    }
}
