package dev.loadstar.internal.state;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Reshaping;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A flat view or a mart that is made, made anew, dropped, or only forgotten.
 *
 * @param before what is there now, and is loadstar's to drop
 * @param create the statement that makes {@code after}
 */
public record Replacement(
        String name, Optional<Derived> before, Optional<Derived> after, Optional<SqlStatement> create) {
    public static Replacement making(Optional<Derived> before, Derived after, SqlStatement create) {
        return new Replacement(after.name(), before, Optional.of(after), Optional.of(create));
    }

    public static Replacement removing(String name, Optional<Derived> before) {
        return new Replacement(name, before, Optional.empty(), Optional.empty());
    }

    public Optional<SqlStatement> drop() {
        return before.map(
                old -> old.kind() == Derived.Kind.VIEW ? SqlStatement.dropView(name) : SqlStatement.dropTable(name));
    }

    /** The change as users' own views and indexes meet it; empty if nothing was there before. */
    public Optional<Reshaping> reshaping() {
        List<String> kept = after.map(Derived::columns).orElse(List.of());
        return before.map(old -> new Reshaping(
                name,
                after.isEmpty(),
                old.columns(),
                Lists.filter(old.columns(), column -> !kept.contains(column)),
                Map.of()));
    }
}
