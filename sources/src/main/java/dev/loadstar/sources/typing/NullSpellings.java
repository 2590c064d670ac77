package dev.loadstar.sources.typing;

import dev.loadstar.sources.table.Padding;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The spellings of NULL that the model gives. Spaces around a cell do not count; letter case does. */
public final class NullSpellings {
    private final Set<String> spellings = new TreeSet<>();
    private final Set<BigDecimal> numbers = new TreeSet<>();
    private final Set<String> nonFinite = new TreeSet<>();

    public NullSpellings(List<String> spellings) {
        spellings.forEach(spelling -> this.spellings.add(Padding.normalize(spelling)));
        for (String spelling : this.spellings) {
            number(spelling).ifPresent(numbers::add);
            nonFinite(spelling).ifPresent(nonFinite::add);
        }
    }

    public Set<String> spellings() {
        return spellings;
    }

    public boolean has(String cell) {
        return !spellings.isEmpty() && spellings.contains(Padding.normalize(cell));
    }

    /** Whether a cell of that type means NULL. Numbers compare by value, since a driver spelled them. */
    public boolean has(String cell, Type sourceType) {
        return has(cell)
                || (sourceType.isNumber()
                        && !numbers.isEmpty()
                        && number(cell).filter(numbers::contains).isPresent())
                || (!sourceType.equals(Type.TEXT)
                        && !nonFinite.isEmpty()
                        && nonFinite(cell).filter(nonFinite::contains).isPresent());
    }

    /** Whether any finite value of this non-text type could mean NULL. None can if the spellings are all words. */
    public boolean mayHave(Type sourceType) {
        return sourceType.isNumber()
                ? !numbers.isEmpty()
                : spellings.stream().anyMatch(spelling -> spelling.matches("true|false|.*\\d.*"));
    }

    private static Optional<BigDecimal> number(String text) {
        try {
            return Optional.of(new BigDecimal(text));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> nonFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "-nan" -> Optional.of("nan");
            case "inf", "infinity" -> Optional.of("infinity");
            case "-inf", "-infinity" -> Optional.of("-infinity");
            default -> Optional.empty();
        };
    }
}
