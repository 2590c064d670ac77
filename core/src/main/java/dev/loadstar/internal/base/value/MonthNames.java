package dev.loadstar.internal.base.value;

import java.text.Normalizer;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The months of one language, whole or cut short. Programs differ in where they cut, and in the point after it. */
public final class MonthNames {
    private static final int SHORTEST = 3;
    private static final Map<Locale, MonthNames> KNOWN = new ConcurrentHashMap<>();

    private final Map<String, Integer> months = new HashMap<>();

    private MonthNames(Locale locale) {
        Map<String, Integer> exact = new HashMap<>();
        for (Month month : Month.values()) {
            for (TextStyle style :
                    List.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT, TextStyle.SHORT_STANDALONE)) {
                String name = key(month.getDisplayName(style, locale));
                exact.put(name, month.getValue());
                for (int end = SHORTEST; end < name.length(); end++) {
                    // The French "jui" is neither June nor July.
                    months.merge(name.substring(0, end), month.getValue(), (one, other) -> one.equals(other) ? one : 0);
                }
            }
        }
        months.putAll(exact);
        if (locale.getLanguage().equals("de")) {
            // As Windows has it.
            months.put("mrz", Month.MARCH.getValue());
        }
    }

    public static MonthNames of(Locale locale) {
        return KNOWN.computeIfAbsent(locale, MonthNames::new);
    }

    /** From 1 to 12, or 0 for a word that names no one month. */
    public int number(String word) {
        return months.getOrDefault(key(word), 0);
    }

    private static String key(String word) {
        return Normalizer.normalize(word, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replace(".", "");
    }
}
