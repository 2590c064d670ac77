package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes YAML line by line, so that it can carry comments. Whatever comes from the data stays text. */
final class YamlWriter {
    private static final int WIDTH = 110;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

    private final StringBuilder text = new StringBuilder();

    void line(int depth, String line) {
        text.append("  ".repeat(depth)).append(line).append('\n');
    }

    void comment(int depth, String comment) {
        StringBuilder line = new StringBuilder("#");
        for (String word : UNPRINTABLE.matcher(comment).replaceAll(" ").split(" +", -1)) {
            if (line.length() > 1 && line.length() + word.length() + 2 * depth > WIDTH) {
                line(depth, line.toString());
                line.setLength(1);
            }
            line.append(' ').append(word);
        }
        line(depth, line.toString());
    }

    /** A mapping of texts, numbers and lists of texts, on one line. */
    void inline(int depth, String name, Map<String, Object> options) {
        line(depth, key(name) + ": {" + String.join(", ", pairs(options)) + "}");
    }

    /** The same with a line for each key. */
    void block(int depth, String name, Map<String, Object> options) {
        line(depth, key(name) + ":");
        pairs(options).forEach(pair -> line(depth + 1, pair));
    }

    private static List<String> pairs(Map<String, Object> options) {
        return Lists.map(options.entrySet(), option -> option.getKey() + ": " + plain(option.getValue()));
    }

    private static String plain(Object value) {
        if (value instanceof List<?> items) {
            return list(Lists.map(items, String::valueOf));
        }
        String text = value.toString();
        return value instanceof Number || text.matches("[a-z]+\\([\\w *]+\\)|[A-Z1][\\w .]+[a-z.]")
                ? text
                : value(text);
    }

    /** A value that is safe inside braces too, and in which no variable is filled in. */
    static String value(String value) {
        return key(value.replaceAll("\\$(?=\\{[^{}]*})", "\\$\\$"));
    }

    static String key(String key) {
        if (key.matches("(?:[A-Za-z_/]|\\.\\./)(?:[\\w./ =*-]*\\w)?") && !key.matches("(?i)true|false|null")) {
            return key;
        }
        String escaped = key.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"'
                + UNPRINTABLE
                        .matcher(escaped)
                        .replaceAll(match -> "\\\\u"
                                + HexFormat.of().toHexDigits(match.group().charAt(0)))
                + '"';
    }

    static String list(Collection<String> items) {
        return items.stream().map(YamlWriter::value).collect(Collectors.joining(", ", "[", "]"));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
