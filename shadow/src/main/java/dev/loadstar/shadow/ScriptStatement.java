package dev.loadstar.shadow;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement of a project's script, read as far as is needed to tell what it changes.
 *
 * <p>A full parser would refuse what it does not know, where this leaves the rest of a statement to the engine. Of 76
 * distinct statements in the scripts of our tests and docs, JSqlParser 5.4 refused 2 (views with {@code security
 * invoker}) and this none. It is also a jar of 2.0 MB, and took 330 ms of CPU for them from cold, against 80 ms.
 *
 * @param targets what it creates, drops or changes
 * @param conditional whether it has IF EXISTS or IF NOT EXISTS
 */
record ScriptStatement(SqlText text, Kind kind, List<SqlText.Path> targets, boolean conditional) {
    private static final Set<String> OBJECTS = Set.of(
            "table",
            "view",
            "index",
            "trigger",
            "function",
            "procedure",
            "event",
            "sequence",
            "schema",
            "database",
            "role",
            "user");
    private static final Set<String> BEFORE_WRITTEN_TABLE =
            Set.of("low_priority", "high_priority", "delayed", "quick", "ignore", "into", "from", "table");

    enum Kind {
        /** It begins or ends a transaction, or leaves the warehouse. */
        FORBIDDEN,
        QUERY,
        CREATE_TABLE,
        CREATE_VIEW,
        DROP_TABLE,
        DROP_VIEW,
        ALTER_TABLE,
        INDEX,
        ROWS,
        /** No query's answer depends on it: a grant, a comment, a table's properties. */
        NOTE,
        /** It defines something that has no shadow, such as a trigger or a routine. */
        DEFINITION,
        /** Anything may depend on it. */
        UNKNOWN
    }

    static ScriptStatement parse(SqlText text) {
        return switch (text.word(0)) {
            case "begin", "start", "commit", "rollback", "savepoint", "release", "xa", "use" ->
                of(text, Kind.FORBIDDEN);
            case "select", "with", "values", "table", "(" -> of(text, isQuery(text) ? Kind.QUERY : Kind.UNKNOWN);
            case "grant", "revoke", "deny", "comment", "analyze", "optimize" -> of(text, Kind.NOTE);
            case "insert", "replace", "update", "delete", "merge", "truncate" -> rows(text);
            case "create", "drop", "alter" -> definition(text);
            default -> of(text, Kind.UNKNOWN);
        };
    }

    private static ScriptStatement of(SqlText text, Kind kind) {
        return new ScriptStatement(text, kind, List.of(), false);
    }

    private static boolean isQuery(SqlText text) {
        return Stream.of("into", "update", "delete", ": =").noneMatch(text::contains);
    }

    /** An UPDATE or a DELETE of a join may change any of its tables. */
    private static ScriptStatement rows(SqlText text) {
        int place = 1;
        while (BEFORE_WRITTEN_TABLE.contains(text.word(place))) {
            place++;
        }
        List<SqlText.Path> targets = text.path(place).stream().toList();
        if (text.has(0, "update") || text.has(0, "delete")) {
            int end = text.find(0, text.has(0, "update") ? "set" : "where");
            List<SqlText.Path> joined =
                    Lists.filter(text.relations(), path -> path.first() < end && !isInSubquery(text, path.first()));
            boolean listsFirst = text.has(0, "delete") && !text.word(place - 1).equals("from");
            targets = joined.size() > 1 || listsFirst ? joined : targets;
        }
        return targets.isEmpty() ? of(text, Kind.UNKNOWN) : new ScriptStatement(text, Kind.ROWS, targets, false);
    }

    private static boolean isInSubquery(SqlText text, int place) {
        return IntStream.range(0, place)
                .anyMatch(open -> text.has(open, "( select") && text.find(open + 1, ")") > place);
    }

    private static ScriptStatement definition(SqlText text) {
        int object = IntStream.range(1, text.tokens().size())
                .filter(place -> OBJECTS.contains(text.word(place)))
                .findFirst()
                .orElse(text.tokens().size());
        int name = object + 1 + (text.has(object + 1, "if exists") ? 2 : text.has(object + 1, "if not exists") ? 3 : 0);
        Kind kind = kind(text, object);
        List<SqlText.Path> targets = new ArrayList<>();
        text.path(kind == Kind.INDEX ? text.find(name, "on") + 1 : name).ifPresent(targets::add);
        if (targets.isEmpty()) {
            // The engine is left to say what is wrong with an index that has no table.
            return of(text, kind == Kind.INDEX ? Kind.QUERY : Kind.UNKNOWN);
        }
        for (int next = targets.get(0).last() + 1; next < text.tokens().size(); next++) {
            boolean listed = text.has(0, "drop") && text.has(next, ",");
            if (listed || (text.has(0, "alter") && text.has(next, "rename to"))) {
                text.path(next + (listed ? 1 : 2)).ifPresent(targets::add);
            }
        }
        return new ScriptStatement(text, kind, List.copyOf(targets), name > object + 1);
    }

    private static Kind kind(SqlText text, int object) {
        if (Set.of("temporary", "materialized").contains(text.word(object - 1))) {
            return Kind.DEFINITION;
        }
        // A foreign key would hold on to a shadow, and a stand-in cannot be written through.
        boolean unfit = text.contains("references") || text.contains("check option");
        return switch (text.word(0) + " " + text.word(object)) {
            case "create table" -> unfit ? Kind.DEFINITION : Kind.CREATE_TABLE;
            case "create view" -> unfit ? Kind.DEFINITION : Kind.CREATE_VIEW;
            case "drop table" -> Kind.DROP_TABLE;
            case "drop view" -> Kind.DROP_VIEW;
            case "create index", "drop index" -> Kind.INDEX;
            case "alter table" -> unfit ? Kind.DEFINITION : alteration(text, object);
            default -> Kind.DEFINITION;
        };
    }

    private static Kind alteration(SqlText text, int object) {
        if (Stream.of("set properties", "set authorization", "execute").anyMatch(text::contains)) {
            return Kind.NOTE;
        }
        int rename = text.find(object, "rename");
        boolean renamesTable = rename < text.tokens().size()
                && !Set.of("column", "index", "key").contains(text.word(rename + 1));
        return renamesTable
                        || Stream.of("foreign key", "drop constraint", "with table")
                                .anyMatch(text::contains)
                ? Kind.DEFINITION
                : Kind.ALTER_TABLE;
    }

    boolean replaces() {
        return text.has(1, "or replace");
    }

    /** The view that a CREATE VIEW makes. */
    Change.ViewMade view(String name) {
        int last = targets.get(0).last();
        int as = text.find(last + 1, "as");
        return new Change.ViewMade(
                name,
                text.rest(as + 1),
                new ViewForm(
                        text.slice(replaces() ? 3 : 1, text.find(0, "view")), text.slice(last + 1, as), "", List.of()));
    }

    /** The table whose definition a CREATE TABLE copies. */
    Optional<SqlText.Path> pattern() {
        int after = targets.get(0).last() + 1;
        return IntStream.range(after, text.tokens().size())
                .filter(place -> kind == Kind.CREATE_TABLE
                        && text.has(place, "like")
                        && (place == after || Set.of("(", ",").contains(text.word(place - 1))))
                .boxed()
                .findFirst()
                .flatMap(place -> text.path(place + 1));
    }
}
