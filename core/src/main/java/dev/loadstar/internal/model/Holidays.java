package dev.loadstar.internal.model;

import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.Word;
import java.time.LocalDate;
import java.time.Year;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The public holidays of a country, or of one of its regions. */
public record Holidays(String country, Optional<String> region) {
    /** Reads a code such as US or DE-BY. */
    public static Optional<Holidays> of(Word code, Mistakes mistakes) {
        String[] parts = code.text().toUpperCase(Locale.ROOT).split("-", 2);
        Set<String> countries = new TreeSet<>(HolidayManager.getSupportedCalendarCodes());
        if (!countries.contains(parts[0])) {
            mistakes.add(
                    code,
                    "there are no holidays for " + Values.show(code.text()) + ". Choose from: "
                            + String.join(", ", countries) + ".");
            return Optional.empty();
        }
        Holidays holidays = new Holidays(
                parts[0], parts.length == 1 ? Optional.empty() : Optional.of(parts[1].toLowerCase(Locale.ROOT)));
        if (holidays.region().isPresent()) {
            Set<String> regions =
                    holidays.manager().getCalendarHierarchy().getChildren().keySet();
            if (!regions.contains(holidays.region().get())) {
                mistakes.addUnknown(
                        "region",
                        code,
                        regions.stream()
                                .map(region -> parts[0] + "-" + region.toUpperCase(Locale.ROOT))
                                .sorted()
                                .toList());
                return Optional.empty();
            }
        }
        return Optional.of(holidays);
    }

    /** Their English names by day. One that is observed on another day marks both. */
    public Map<LocalDate, String> between(LocalDate first, LocalDate last) {
        Map<LocalDate, Set<String>> names = new TreeMap<>();
        HolidayManager manager = manager();
        // New Year's Day can be observed in the year before.
        for (int year = first.getYear() - 1; year <= last.getYear() + 1; year++) {
            for (Holiday holiday :
                    manager.getHolidays(Year.of(year), region.stream().toArray(String[]::new))) {
                if (holiday.getType() != HolidayType.OBSERVANCE) {
                    String name = holiday.getDescription(Locale.ENGLISH);
                    names.computeIfAbsent(holiday.getActualDate(), day -> new TreeSet<>())
                            .add(name);
                    holiday.getObservedDate()
                            .filter(day -> !day.equals(holiday.getActualDate()))
                            .ifPresent(day -> names.computeIfAbsent(day, unused -> new TreeSet<>())
                                    .add(name + " (observed)"));
                }
            }
        }
        Map<LocalDate, String> days = new TreeMap<>();
        names.forEach((day, all) -> days.put(day, String.join(", ", all)));
        days.keySet().removeIf(day -> day.isBefore(first) || day.isAfter(last));
        return days;
    }

    private HolidayManager manager() {
        return HolidayManager.getInstance(ManagerParameters.create(country));
    }
}
