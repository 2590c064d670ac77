package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.value.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as a case writes them: CSV, in which an empty field is NULL and {@code ~1.33} is right to the digits shown. */
final class ExpectedRows {
    private static final Pattern FIELD = Pattern.compile("\\G(?:\"((?:[^\"]|\"\")*+)\"|([^,\n]*))([,\n])");
    private static final Pattern NUMBER = Pattern.compile("~?-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:.*");

    private ExpectedRows() {}

    static void check(List<String> lines, List<List<@Nullable Object>> actual) {
        List<List<String>> expected = parse(lines);
        // A cell that matches is written as the case has it, so that a failure shows only what differs.
        List<List<String>> written = new ArrayList<>();
        for (int row = 0; row < actual.size(); row++) {
            List<String> wanted = row < expected.size() ? expected.get(row) : List.of();
            List<String> cells = new ArrayList<>();
            for (Object value : actual.get(row)) {
                String got = value == null ? "" : Values.format(value);
                boolean matches = cells.size() < wanted.size() && matches(wanted.get(cells.size()), got);
                cells.add(matches ? wanted.get(cells.size()) : got);
            }
            written.add(cells);
        }
        assertThat(written).isEqualTo(expected);
    }

    private static List<List<String>> parse(List<String> lines) {
        List<List<String>> rows = new ArrayList<>();
        List<String> row = new ArrayList<>();
        Matcher field = FIELD.matcher(lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
        while (field.find()) {
            row.add(field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\""));
            if (field.group(3).equals("\n")) {
                rows.add(row);
                row = new ArrayList<>();
            }
        }
        return rows;
    }

    private static boolean matches(String wanted, String got) {
        if (wanted.equals("true") || wanted.equals("false")) {
            // An engine without booleans answers with a number.
            return got.equals(wanted.equals("true") ? "1" : "0");
        }
        if (TIMESTAMP.matcher(wanted).matches() && TIMESTAMP.matcher(got).matches()) {
            return LocalDateTime.parse(wanted.replace(' ', 'T')).equals(LocalDateTime.parse(got.replace(' ', 'T')));
        }
        if (!NUMBER.matcher(wanted).matches() || !NUMBER.matcher(got).matches()) {
            return false;
        }
        BigDecimal number = new BigDecimal(wanted.replace("~", ""));
        BigDecimal tolerance = wanted.startsWith("~")
                ? new BigDecimal("0.51").movePointLeft(number.scale())
                : number.scale() == 0 ? BigDecimal.ZERO : number.abs().movePointLeft(12);
        return number.subtract(new BigDecimal(got)).abs().compareTo(tolerance) <= 0;
    }
}
