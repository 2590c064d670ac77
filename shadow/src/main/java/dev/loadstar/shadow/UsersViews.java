package dev.loadstar.shadow;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Users' views bind to their tables by name, so each is tried on the shadows, and made again if it has to be. */
record UsersViews(
        Connection connection, ShadowEngine engine, Shadows shadows, QueryRedirector redirector, ShadowStore store) {
    /**
     * Tries the views over some relations that have changed, and makes them again where needed.
     *
     * @param renames by table, the new names of its columns by their old ones
     * @param mayBreak whether a live view may stop working, since its owner's own script made the change
     */
    void keep(Set<String> changed, Map<String, Map<String, String>> renames, boolean mayBreak) throws SQLException {
        Map<String, String> queries = new LinkedHashMap<>(engine.userObjects().views());
        queries.keySet().removeIf(view -> shadows.covers(view) || !shadows.exists(view));
        queries.putAll(shadows.usersViews());
        Set<String> reached = new HashSet<>();
        changed.forEach(name -> reached.add(name.toLowerCase(Locale.ROOT)));
        store.forgetViews();
        String subject = String.join(", ", new TreeSet<>(changed));
        for (String view : SqlText.inOrderOfReading(queries, engine.dialect().lexer())) {
            SqlText query = engine.dialect().lexer().read(Objects.requireNonNull(queries.get(view)));
            if (Collections.disjoint(query.names(), reached)) {
                continue;
            }
            reached.add(view.toLowerCase(Locale.ROOT));
            try {
                if (shadows.covers(view)) {
                    Statements.columns(connection, Sql.quote(redirector.read(view)));
                } else {
                    keepLive(view, query, renames);
                }
            } catch (SQLException e) {
                String reason = Obstacle.reason(e);
                if (shadows.covers(view) || !mayBreak) {
                    throw new Obstacle("view " + view, reason, subject);
                }
            }
        }
        if (!mayBreak) {
            tryElsewhere(reached, subject);
        }
    }

    /** What lies outside the warehouse is never made again. */
    private void tryElsewhere(Set<String> reached, String subject) throws SQLException {
        for (Map.Entry<String, String> view :
                engine.userObjects().viewsElsewhere().entrySet()) {
            if (!Collections.disjoint(
                            engine.dialect().lexer().read(view.getValue()).names(), reached)
                    && columns(view.getKey()).isPresent()) {
                try {
                    store.view("elsewhere", redirector.redirect(view.getValue()));
                } catch (SQLException e) {
                    throw new Obstacle("view " + view.getKey(), Obstacle.reason(e), subject);
                }
            }
        }
    }

    /** Empty for a view that is broken already, which is not this change's concern. */
    private Optional<Map<String, String>> columns(String view) throws SQLException {
        try {
            return Optional.of(Statements.columns(connection, view));
        } catch (SQLException e) {
            Obstacle.reason(e);
            return Optional.empty();
        }
    }

    private void keepLive(String view, SqlText query, Map<String, Map<String, String>> renames) throws SQLException {
        Map<String, String> before = columns(Sql.quote(view)).orElse(null);
        if (before == null) {
            return;
        }
        Map<String, String> followed = followed(query, renames);
        String text = query.renaming(followed, place -> !query.word(place + 1).equals("("));
        Map<String, String> after =
                Statements.columns(connection, Sql.quote(store.view(view, redirector.redirect(text))));
        boolean stale = engine.userObjects().viewsGoStale()
                && !List.copyOf(before.entrySet()).equals(List.copyOf(after.entrySet()));
        if (stale || !followed.isEmpty()) {
            List<String> names = List.copyOf(before.keySet());
            // The view keeps its column names by listing them in order, which is unsafe with SELECT *.
            boolean named = !followed.isEmpty()
                    && Stream.of("select *", "distinct *", ", *", ". *").noneMatch(query::contains)
                    && !names.equals(List.copyOf(after.keySet()));
            make(engine.userObjects().remake(view, text, named ? names : List.copyOf(after.keySet()), named));
        }
    }

    /** The renames to apply to a view's query: those whose old name no other table of the query has too. */
    private Map<String, String> followed(SqlText query, Map<String, Map<String, String>> renames) throws SQLException {
        Map<String, String> followed = new HashMap<>();
        Map<String, String> owners = new HashMap<>();
        for (SqlText.Path path : query.relations()) {
            if (path.isIn(engine.schema())) {
                String table = path.folded();
                renames.getOrDefault(table, Map.of()).forEach((old, renamed) -> {
                    if (query.names().contains(old)) {
                        followed.put(old, renamed);
                        owners.putIfAbsent(old, table);
                    }
                });
            }
        }
        for (SqlText.Path path : query.relations()) {
            if (!followed.isEmpty() && (!path.qualifier().isEmpty() || shadows.isLive(path.name()))) {
                for (String column : Statements.columns(connection, query.slice(path.first(), path.last() + 1))
                        .keySet()) {
                    String old = column.toLowerCase(Locale.ROOT);
                    if (!path.isIn(engine.schema()) || !path.name().equalsIgnoreCase(owners.get(old))) {
                        followed.remove(old);
                    }
                }
            }
        }
        return followed;
    }

    /** The view is tried at once, with its definer and its options, so that the switch does not fail on it. */
    void make(Change.ViewMade view) throws SQLException {
        Statements.execute(
                connection,
                view.form().head(store.newViewName(view.name())) + redirector.redirect(view.name(), view.query()));
        shadows.makeUsersView(view);
    }
}
