package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.model.DimensionModel.Days;
import dev.loadstar.internal.model.DimensionModel.Retail;
import dev.loadstar.type.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Reads a dimension's {@code calendar}. */
final class CalendarReader {
    private CalendarReader() {}

    static Days read(Item calendar) {
        Options options = calendar.options("from", "to", "fiscal_year_starts", "week_starts", "retail", "holidays");
        Optional<LocalDate> from = date(options, "from");
        Optional<LocalDate> to = date(options, "to");
        Days days = new Days(
                from,
                to,
                month(options, "fiscal_year_starts"),
                options.choice("week_starts", DayOfWeek.class).orElse(DayOfWeek.MONDAY),
                options.get("retail").map(CalendarReader::retail),
                options.word("holidays"));
        if (from.isPresent() && to.isPresent() && to.get().isBefore(from.get())) {
            calendar.mistake("the calendar ends before it starts: `to` is earlier than `from`.");
        }
        return days;
    }

    private static Retail retail(Item retail) {
        Options options = retail.options("pattern", "month");
        options.require("pattern", "the weeks in each period of a quarter, such as 4-4-5");
        options.require("month", "the month near whose first day the year starts, such as 2");
        String pattern = options.parsed("pattern", Item.matching("4-4-5|4-5-4|5-4-4"), "4-4-5, 4-5-4 or 5-4-4")
                .orElse("4-4-5");
        return new Retail(
                Lists.map(List.of(pattern.split("-", -1)), Integer::valueOf),
                month(options, "month").orElse(1));
    }

    private static Optional<Integer> month(Options options, String key) {
        return options.parsed(key, Item.matching("0?[1-9]|1[0-2]"), "a month's number, from 1 to 12")
                .map(Integer::valueOf);
    }

    private static Optional<LocalDate> date(Options options, String key) {
        return options.parsed(key, text -> StrictText.parse(text, Type.DATE), "a date such as 2024-01-31")
                .map(LocalDate.class::cast);
    }
}
