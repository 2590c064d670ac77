package dev.loadstar.internal.state;

import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A flat view or a mart, as the last good build left it. It holds nothing that the star cannot give again.
 *
 * @param definition the fingerprint of its query; empty for a mart whose rows are not known to be current
 * @param shape for a mart, the fingerprint of its columns' names and types
 */
public record Derived(String name, Kind kind, String definition, String shape, List<String> columns, long rows) {
    /** What it is in SQL. */
    public enum Kind {
        VIEW,
        TABLE
    }

    /** By name, whether or not they are still there. Takes the warehouse's relations, since an older one has no record. */
    public static Map<String, Derived> readAll(Session session, Set<String> relations) {
        Map<String, Derived> all = new LinkedHashMap<>();
        if (relations.contains(ControlTable.DERIVED.name())) {
            for (Row row : ControlTable.DERIVED.read(session, "name")) {
                all.put(
                        row.text(0),
                        new Derived(
                                row.text(0),
                                Kind.valueOf(row.text(1)),
                                row.text(2),
                                row.text(3),
                                StateJson.statements(row.text(4)),
                                row.number(5)));
            }
        }
        return all;
    }

    public Derived withRows(String definition, long rows) {
        return new Derived(name, kind, definition, shape, columns, rows);
    }

    public void save(Session session) {
        forget(session, name);
        ControlTable.DERIVED.insert(
                session, name, kind.name(), definition, shape, StateJson.writeStatements(columns), rows);
    }

    static void forget(Session session, String name) {
        ControlTable.DERIVED.delete(session, "name", name);
    }
}
