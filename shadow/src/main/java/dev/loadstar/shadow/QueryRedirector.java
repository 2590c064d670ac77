package dev.loadstar.shadow;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.backend.Warehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets a user's query see a transaction's shadows, by common table expressions that have the tables' names. */
record QueryRedirector(
        Warehouse warehouse, Connection connection, ShadowEngine engine, Shadows shadows, ShadowStore store) {
    String redirect(String query) throws SQLException {
        return redirect(query, Set.of()).orElse(query);
    }

    /** The same for the query of a view. */
    String redirect(String view, String query) throws SQLException {
        return redirect(query, Set.of(view)).orElse(query);
    }

    /** The real name under which a table or any view shows this transaction's changes. */
    String read(String name) throws SQLException {
        return standIn(name, Set.of()).orElse(name);
    }

    boolean isView(String name) throws SQLException {
        Optional<Shadow> shadow = shadows.of(name);
        return shadow.isPresent()
                ? shadow.get().isView()
                : warehouse.catalog(connection).viewDefinition(name).isPresent();
    }

    /** Empty if it reads nothing that has a shadow. Takes the views that led to it. */
    private Optional<String> redirect(String query, Set<String> within) throws SQLException {
        SqlLexer lexer = engine.dialect().lexer();
        String bare = lexer.read(query).unqualified(engine.schema(), shadows.known());
        List<String> substitutes = new ArrayList<>();
        SqlText text = lexer.read(bare);
        Set<String> names = text.names();
        Set<String> read = text.relations().stream()
                .filter(path -> path.qualifier().isEmpty())
                .map(SqlText.Path::folded)
                .collect(Collectors.toSet());
        for (String name : shadows.known()) {
            String folded = name.toLowerCase(Locale.ROOT);
            if (within.contains(name) && read.contains(folded)) {
                throw new SQLSyntaxErrorException("the view " + name + " reads itself.", "42000");
            }
            // A needless stand-in is harmless, so any mention gets one. But a user's view may be broken, and
            // gets one only where the query surely reads it.
            boolean harmless = shadows.of(name)
                    .filter(shadow -> !(shadow instanceof Shadow.UsersView))
                    .isPresent();
            if (!within.contains(name) && (harmless ? names : read).contains(folded)) {
                standIn(name, within)
                        .ifPresent(real ->
                                substitutes.add(Sql.quote(name) + " as (select * from " + Sql.quote(real) + ")"));
            }
        }
        return substitutes.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "with " + String.join(", ", substitutes) + "\nselect * from (\n" + bare + "\n) loadstar_query");
    }

    private Optional<String> standIn(String name, Set<String> within) throws SQLException {
        Set<String> deeper = new HashSet<>(within);
        deeper.add(name);
        if (shadows.of(name).orElse(null) instanceof Shadow.UsersView users) {
            String query = users.view().query();
            return Optional.of(store.view(
                    name,
                    users.view().form().afterName(),
                    redirect(query, deeper).orElse(query)));
        }
        if (shadows.covers(name)) {
            return Optional.of(shadows.read(name));
        }
        Optional<String> view =
                shadows.exists(name) ? warehouse.catalog(connection).viewDefinition(name) : Optional.empty();
        if (view.isEmpty()) {
            return Optional.empty();
        }
        if (view.get().isBlank()) {
            throw Fault.ENVIRONMENT.failure(
                    "The view " + name
                            + " may read tables that this build changes, but its definition is hidden from this user. Grant the right to see it.");
        }
        Optional<String> redirected = redirect(view.get(), deeper);
        return redirected.isPresent() ? Optional.of(store.view(name, redirected.get())) : Optional.empty();
    }
}
