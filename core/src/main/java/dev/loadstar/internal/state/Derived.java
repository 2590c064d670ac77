package dev.loadstar.internal.state;

import java.util.List;

/**
 * A flat view or a mart, as the last good build left it. It can always be made again from the star.
 *
 * @param definition the fingerprint of its query; empty for a mart whose rows are not known to be current
 * @param shape for a mart, the fingerprint of its columns' names and types
 */
public record Derived(String name, Kind kind, String definition, String shape, List<String> columns, long rows) {

    public enum Kind {
        VIEW,
        TABLE
    }

    public Derived withRows(String definition, long rows) {
        return new Derived(name, kind, definition, shape, columns, rows);
    }
}
