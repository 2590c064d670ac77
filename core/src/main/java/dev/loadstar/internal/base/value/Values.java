package dev.loadstar.internal.base.value;

import dev.loadstar.internal.base.Lists;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one written form of each value: in output, in messages, and wherever an engine keeps a value as text. */
public final class Values {
    private static final int LONGEST_SHOWN = 80;

    private Values() {}

    /** Numbers without an exponent where that is readable; times with a fraction of six digits or of none. */
    public static String format(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            BigDecimal written = BigDecimal.valueOf(number).stripTrailingZeros();
            int exponent = written.precision() - written.scale();
            return exponent > -7 && exponent < 22 ? written.toPlainString() : written.toString();
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + format(timestamp.toLocalTime());
        }
        if (value instanceof LocalTime time) {
            String seconds = DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0));
            int micros = time.get(ChronoField.MICRO_OF_SECOND);
            return micros == 0
                    ? seconds
                    : seconds + "." + Integer.toString(1_000_000 + micros).substring(1);
        }
        return value.toString();
    }

    /** Rows inside a message, as indented and aligned lines, each of which starts with a line break. */
    public static String table(List<String> header, List<List<@Nullable Object>> rows) {
        List<List<String>> lines = new ArrayList<>(List.of(header));
        rows.forEach(row -> lines.add(Lists.map(row, Values::show)));
        int[] widths = IntStream.range(0, header.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder table = new StringBuilder();
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder("\n  ");
            for (int column = 0; column < widths.length; column++) {
                text.append("  ")
                        .append(line.get(column))
                        .append(" ".repeat(widths[column] - line.get(column).length()));
            }
            table.append(text.toString().stripTrailing());
        }
        return table.toString();
    }

    /** A value inside a message: text in quotes, on one line, cut short if it is long. */
    public static String show(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (!(value instanceof String text)) {
            return format(value);
        }
        StringBuilder shown = new StringBuilder("'");
        text.codePoints().limit(LONGEST_SHOWN).forEach(point -> {
            if (Character.isISOControl(point)) {
                shown.append(point == '\n' ? "\\n" : String.format(Locale.ROOT, "\\x%02x", point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown + (text.codePointCount(0, text.length()) > LONGEST_SHOWN ? "...'" : "'");
    }
}
