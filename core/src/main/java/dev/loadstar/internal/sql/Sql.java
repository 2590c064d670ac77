package dev.loadstar.internal.sql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of SQL. Names are quoted on the way in, and a user's values come in only as a dialect's literals. Tables stay
 * symbolic until {@link #render}, so that a transaction can decide where each one lives.
 */
public final class Sql {
    public static final Sql EMPTY = new Sql(List.of());

    private static final Pattern HOLE = Pattern.compile("\\{((?:[a-z]\\w*)?)}");

    private enum Kind {
        TEXT,
        TABLE,
        HOLE
    }

    private record Part(String text, Kind kind) {}

    private final List<Part> parts;

    private Sql(List<Part> parts) {
        this.parts = parts;
    }

    /**
     * A template, which must hold no user's text. Fill each of its named holes by {@link #with}:
     *
     * <pre>{@code
     * Sql.of("select max({key}) from {table} where {key} > 0").with("key", key).with("table", table)
     * }</pre>
     */
    public static Sql of(String template) {
        List<Part> parts = new ArrayList<>();
        Matcher hole = HOLE.matcher(template);
        int from = 0;
        for (; hole.find(); from = hole.end()) {
            parts.add(new Part(template.substring(from, hole.start()), Kind.TEXT));
            parts.add(new Part(hole.group(1), Kind.HOLE));
        }
        parts.add(new Part(template.substring(from), Kind.TEXT));
        return new Sql(parts);
    }

    /** A fragment so short that its one hole, {@code {}}, needs no name. */
    public static Sql of(String template, Sql only) {
        return inOrder(template, List.of(only));
    }

    /** The same with two holes. Any more must have names. */
    public static Sql of(String template, Sql first, Sql second) {
        return inOrder(template, List.of(first, second));
    }

    private static Sql inOrder(String template, List<Sql> arguments) {
        Iterator<Sql> next = arguments.iterator();
        Sql filled = of(template).fill("", next::next);
        if (next.hasNext()) {
            throw new IllegalArgumentException("too many arguments for: " + template);
        }
        return filled;
    }

    /** Fills every hole of this name. */
    public Sql with(String hole, Sql value) {
        if (!parts.contains(new Part(hole, Kind.HOLE))) {
            throw new IllegalArgumentException("no hole {" + hole + "} to fill");
        }
        return fill(hole, () -> value);
    }

    /** Fills the holes of this name, if there are any: for the holes that a family of templates shares. */
    public Sql withAny(String hole, Sql value) {
        return fill(hole, () -> value);
    }

    /** Fills a hole with items between commas. */
    public Sql with(String hole, List<Sql> items) {
        return with(hole, list(items));
    }

    public Sql with(String hole, Table table) {
        return with(hole, table(table.name()));
    }

    /** Fills a hole with a column's quoted name. */
    public Sql with(String hole, Column column) {
        return with(hole, name(column.name()));
    }

    public Sql with(String hole, long number) {
        return with(hole, number(number));
    }

    private Sql fill(String hole, Supplier<Sql> value) {
        List<Part> filled = new ArrayList<>();
        for (Part part : parts) {
            if (part.kind() == Kind.HOLE && part.text().equals(hole)) {
                filled.addAll(value.get().parts);
            } else {
                filled.add(part);
            }
        }
        return new Sql(filled);
    }

    /** Text that is SQL already, such as a rendered expression. */
    public static Sql raw(String sql) {
        return new Sql(List.of(new Part(sql, Kind.TEXT)));
    }

    public static Sql number(long value) {
        return raw(Long.toString(value));
    }

    public static Sql name(String name) {
        return raw(quote(name));
    }

    public static Sql names(List<String> names) {
        return list(Lists.map(names, Sql::name));
    }

    /** A qualified column: SQLite reads an unknown bare name as text, but refuses an unknown qualified one. */
    public static Sql column(String relation, String name) {
        return raw(quote(relation) + "." + quote(name));
    }

    public static Sql table(String name) {
        return new Sql(List.of(new Part(name, Kind.TABLE)));
    }

    public static Sql list(List<Sql> items) {
        return join(", ", items);
    }

    public static Sql join(String separator, List<Sql> items) {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) {
                parts.add(new Part(separator, Kind.TEXT));
            }
            parts.addAll(items.get(i).parts);
        }
        return new Sql(parts);
    }

    /** Joins by an associative operator as a balanced tree, since engines limit an expression's depth. */
    public static Sql balanced(String operator, List<Sql> items) {
        if (items.size() == 1) {
            return items.get(0);
        }
        int half = items.size() / 2;
        Sql left = balanced(operator, items.subList(0, half));
        Sql right = balanced(operator, items.subList(half, items.size()));
        return of("({})", join(" " + operator + " ", List.of(left, right)));
    }

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A literal in standard SQL, where a backslash escapes nothing. A model's values go through its dialect instead. */
    public static String quoteText(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The tables that it names. */
    public List<String> tables() {
        return parts.stream()
                .filter(part -> part.kind() == Kind.TABLE)
                .map(Part::text)
                .toList();
    }

    /** The statement's text, with each table written as {@code relation} gives it. */
    public String render(UnaryOperator<String> relation) {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            text.append(
                    switch (part.kind()) {
                        case TEXT -> part.text();
                        case TABLE -> relation.apply(part.text());
                        case HOLE ->
                            throw new IllegalStateException("{" + part.text() + "} is not filled, after: " + text);
                    });
        }
        return text.toString();
    }

    /** The statement's text, with each table under its own name. */
    @Override
    public String toString() {
        return render(Sql::quote);
    }

    /** The same with some tables in the place of others. */
    public Sql renaming(Map<String, String> tables) {
        return new Sql(Lists.map(
                parts,
                part -> part.kind() == Kind.TABLE
                        ? new Part(tables.getOrDefault(part.text(), part.text()), Kind.TABLE)
                        : part));
    }

    /** The same with another table in the place of the first that it names, and there alone. */
    public Sql withTarget(String table) {
        List<Part> changed = new ArrayList<>(parts);
        changed.set(parts.indexOf(new Part(tables().get(0), Kind.TABLE)), new Part(table, Kind.TABLE));
        return new Sql(changed);
    }
}
