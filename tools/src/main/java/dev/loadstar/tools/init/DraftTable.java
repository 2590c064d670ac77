package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A dimension or a fact of the draft, as it is put together. It keeps its names apart. */
final class DraftTable {
    private record Entry(String name, String value, List<String> comments) {}

    final String name;
    final List<String> comments = new ArrayList<>();
    private final List<String> settings = new ArrayList<>();
    private final Map<String, Object> rules = new LinkedHashMap<>();
    private final List<Entry> joins = new ArrayList<>();
    private final List<Entry> roles = new ArrayList<>();
    private final List<Entry> columns = new ArrayList<>();
    private final Set<String> columnNames = new HashSet<>();
    private final Set<String> joinNames = new HashSet<>();

    private DraftTable(String name) {
        this.name = name;
    }

    static DraftTable dimension(String name, StagedTable from) {
        DraftTable draft = new DraftTable(name);
        draft.columnNames.add(name + "_key");
        draft.from(from);
        return draft;
    }

    static DraftTable fact(String name, String grain, StagedTable from) {
        DraftTable draft = new DraftTable(name);
        draft.set("grain", YamlWriter.value(grain));
        draft.from(from);
        return draft;
    }

    static DraftTable bridge(String name, StagedTable from) {
        DraftTable draft = new DraftTable(name);
        draft.from(from);
        return draft;
    }

    private void from(StagedTable table) {
        joinNames.add(table.source().name);
        set("from", YamlWriter.value(table.source().name));
        rules.putAll(table.source().rules);
    }

    void set(String key, String yaml) {
        settings.add(key + ": " + yaml);
    }

    /** Comes before the columns, whose names then give way to those of a hierarchy. */
    void parent(String yaml) {
        set("parent", yaml);
        columnNames.addAll(List.of("parent_key", "ancestor_key", "depth"));
    }

    /** Filters the rows that lack one of these columns, which would be rejected, and tells whether there are any. */
    boolean require(StagedTable table, List<StagedColumn> parts) {
        List<String> conditions = parts.stream()
                .filter(part -> part.present() < table.rows())
                .map(part -> part.expression() + " is not null")
                .toList();
        if (!conditions.isEmpty()) {
            rules.put("has_key", String.join(" and ", conditions));
        }
        return !conditions.isEmpty();
    }

    static String oneOrList(List<String> values) {
        return values.size() == 1 ? YamlWriter.value(values.get(0)) : YamlWriter.list(values);
    }

    boolean hasJoin(String join) {
        return joinNames.contains(join);
    }

    int joinCount() {
        return joins.size();
    }

    /**
     * Returns the join's name.
     *
     * @param owner what qualifies the link's column: an earlier join, or the source
     * @param broken the comments on rows that find no match, if any do
     */
    String join(String wanted, String owner, Link link, List<String> broken) {
        String join = NameHints.claim(
                NameHints.legal(wanted, "join", 40)
                        .replaceFirst("^(and|or|not|case|when|then|else|null|true|false)$", "$1_row"),
                joinNames);
        String by = String.join(
                " and ",
                Lists.generate(
                        link.keys().size(),
                        i -> link.by(owner).get(i) + " = "
                                + qualified(join, link.keys().get(i))));
        joins.add(new Entry(
                join,
                "{from: " + YamlWriter.value(link.to().source().name) + ", by: " + YamlWriter.value(by)
                        + (broken.isEmpty() ? "" : ", missing: keep") + "}",
                broken));
        return join;
    }

    static String qualified(String owner, StagedColumn column) {
        return (owner.isEmpty() ? "" : owner + ".") + column.expression();
    }

    /** Roles come before columns, whose names then give way to theirs. */
    void role(String wanted, String dimension, List<String> by, List<String> broken) {
        String role = wanted;
        for (int number = 2; !columnNames.add(role + "_key"); number++) {
            role = wanted + "_" + number;
        }
        List<String> parts = new ArrayList<>();
        if (!role.equals(dimension) || by.isEmpty()) {
            parts.add("dimension: " + YamlWriter.value(dimension));
        }
        if (!by.isEmpty()) {
            parts.add("by: " + oneOrList(by));
        }
        if (!broken.isEmpty()) {
            parts.add("missing: unknown");
        }
        boolean brief = parts.size() == 1 && !by.isEmpty();
        roles.add(new Entry(role, brief ? oneOrList(by) : "{" + String.join(", ", parts) + "}", broken));
    }

    boolean hasRole(String role) {
        return roles.stream().anyMatch(entry -> entry.name().equals(role));
    }

    /** Returns the column's name. */
    String column(String wanted, String expression) {
        String free = columnNames.contains(wanted) && wanted.endsWith("_key") ? "source_" + wanted : wanted;
        String column = NameHints.claim(NameHints.legal(free, "column", 58), columnNames);
        columns.add(new Entry(column, column.equals(expression) ? "" : YamlWriter.value(expression), List.of()));
        return column;
    }

    void write(YamlWriter yaml) {
        comments.forEach(comment -> yaml.comment(1, comment));
        yaml.line(1, YamlWriter.key(name) + ":");
        settings.forEach(setting -> yaml.line(2, setting));
        if (!rules.isEmpty()) {
            yaml.inline(2, "rules", rules);
        }
        write(yaml, "join", joins);
        write(yaml, "dimensions", roles);
        write(yaml, "columns", columns);
    }

    private static void write(YamlWriter yaml, String key, List<Entry> entries) {
        if (!entries.isEmpty()) {
            yaml.line(2, key + ":");
        }
        for (Entry entry : entries) {
            entry.comments().forEach(comment -> yaml.comment(3, comment));
            yaml.line(3, (YamlWriter.key(entry.name()) + ": " + entry.value()).strip());
        }
    }
}
