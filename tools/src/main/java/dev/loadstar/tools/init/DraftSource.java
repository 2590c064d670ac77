package dev.loadstar.tools.init;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.tools.init.types.Declared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** One source of the draft, which gains options, types and notes as the data is examined. */
final class DraftSource {

    final String name;

    /** What one row is, which names its dimension or fact. */
    final String subject;

    final ListedTable listed;

    /** Its options besides the origin, as YAML. */
    final Map<String, String> options = new LinkedHashMap<>();

    final Map<String, Declared> columns = new LinkedHashMap<>();

    /** By column, what its numbers were written with: a currency's sign or code, or {@code %}. */
    final Map<String, String> units = new LinkedHashMap<>();

    /** By staged column, its name as the source spells it. */
    final Map<String, String> headings = new HashMap<>();

    /** By name, the conditions that every table which reads it puts on its rows. */
    final Map<String, String> rules = new LinkedHashMap<>();

    final List<String> notes = new ArrayList<>();
    List<String> key = List.of();

    /** The loose names of the columns under its {@code exclude}, which staging lacks. */
    final Set<String> excluded = new HashSet<>();

    /** The rows with the wrong number of fields, which no choice of types can save. */
    long malformed;

    DraftSource(String name, String subject, ListedTable listed) {
        this.name = name;
        this.subject = subject;
        this.listed = listed;
        ReadOptions detected = listed.detected().options();
        detected.delimiter().ifPresent(mark -> options.put("delimiter", YamlWriter.value(mark)));
        detected.encoding().ifPresent(charset -> options.put("encoding", YamlWriter.value(charset.name())));
        detected.skip().ifPresent(lines -> options.put("skip", lines.toString()));
        detected.layout().given().forEach((option, value) -> options.put(option, written(value)));
    }

    /** Whether the column comes from an element around the row, and so repeats on each row within that. */
    boolean inherits(String column) {
        return isAmong(column, listed.nesting().inherited());
    }

    /** Whether the column is an array of which another source has the rows. */
    boolean isUnnestedElsewhere(String column) {
        return isAmong(column, listed.nesting().lists());
    }

    private static boolean isAmong(String column, List<String> names) {
        return names.stream().map(Names::loose).anyMatch(Names.loose(column)::equals);
    }

    private static String written(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(DraftSource::written).collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof String text ? YamlWriter.value(text) : value.toString();
    }

    /** @param urlVariable the environment variable that stands for a URL with a secret in it */
    void write(YamlWriter yaml, String urlVariable) {
        notes.forEach(note -> yaml.comment(1, note));
        yaml.line(1, YamlWriter.key(name) + ":");
        if (listed.origin() instanceof Origin.Database database) {
            String url = listed.secret() ? "\"${env:" + urlVariable + "}\"" : YamlWriter.value(database.url());
            yaml.line(2, "jdbc: {url: " + url + ", table: " + YamlWriter.value(database.relation()) + "}");
        } else {
            yaml.line(2, "path: " + YamlWriter.value(listed.origin().shown()));
        }
        listed.sheet().ifPresent(sheet -> yaml.line(2, "sheet: " + YamlWriter.value(sheet)));
        listed.unnest().ifPresent(element -> yaml.line(2, "unnest: " + YamlWriter.value(element)));
        options.forEach((option, value) -> yaml.line(2, option + ": " + value));
        if (!key.isEmpty()) {
            yaml.line(2, "key: " + (key.size() == 1 ? YamlWriter.value(key.get(0)) : YamlWriter.list(key)));
        }
        if (!columns.isEmpty() || !listed.detected().names().isEmpty()) {
            yaml.line(2, "columns:");
        }
        // Without a header every cell is named, in order, whether or not it has a type.
        Map<String, String> types = new LinkedHashMap<>();
        listed.detected().names().forEach(cell -> types.put(cell, ""));
        columns.forEach((column, declared) -> types.put(column, " " + yaml(declared)));
        types.forEach((column, type) -> yaml.line(3, YamlWriter.key(column) + ":" + type));
    }

    static String yaml(Declared declared) {
        StringJoiner entries = new StringJoiner(", ", "{", "}").add("type: " + declared.type());
        declared.options().forEach((option, value) -> entries.add(option + ": " + YamlWriter.value(value)));
        return declared.options().isEmpty() ? declared.type().toString() : entries.toString();
    }
}
