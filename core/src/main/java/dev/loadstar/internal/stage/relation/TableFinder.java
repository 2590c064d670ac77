package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.TableName;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables of {@code table} sources. Their names mean what they do in the project's own warehouse. */
public final class TableFinder {
    private final Backend backend;
    private final Warehouse home;
    private final Optional<Session> staging;
    private final Map<String, TableRelation> found = new HashMap<>();

    private TableFinder(Backend backend, Warehouse home, Optional<Session> staging) {
        this.backend = backend;
        this.home = home;
        this.staging = staging;
    }

    /** For a command that stages nothing. The warehouse need not have been built, and is not created. */
    public static TableFinder looking(Backend backend, Warehouse home) {
        return new TableFinder(backend, home, Optional.empty());
    }

    /** For a session that stages the tables, in the project's warehouse or in a scratch one. */
    public static TableFinder staging(Session session, Warehouse home) {
        return new TableFinder(session.backend(), home, Optional.of(session));
    }

    /** Describes a source's table. One that loadstar itself writes, by the model or by the state, is refused. */
    public TableRelation find(String source, TableName name, Model model, State state) {
        TableRelation table = locate(source, name, candidate -> isBuilt(candidate, model, state));
        found.put(source, table);
        return table;
    }

    public Optional<TableRelation> foundFor(String source) {
        return Optional.ofNullable(found.get(source));
    }

    private static boolean isBuilt(String table, Model model, State state) {
        Stream<String> derived = Stream.concat(
                model.facts().stream()
                        .map(fact -> TableNames.flatView(fact.name().text())),
                model.queries().stream()
                        .map(query -> TableNames.mart(query.name().text())));
        return TableNames.isControl(table)
                || state.shapes().containsKey(table)
                || TableNames.in(model).containsKey(table)
                || derived.anyMatch(table::equals);
    }

    private TableRelation locate(String source, TableName name, Predicate<String> isBuilt) {
        try {
            if (staging.isPresent() && staging.get().warehouse().equals(home)) {
                return inSession(staging.get(), name, isBuilt);
            }
            TableRelation table = home.exclusiveAccess().readBriefly(() -> outside(name, isBuilt));
            return staging.flatMap(scratch -> home.embedded()
                            .map(file ->
                                    table.named(scratch.call(connection -> file.attachTo(connection, table.parts())))))
                    .orElse(table);
        } catch (StatementFailure e) {
            throw e.fault() == Fault.MODEL
                    ? missing(name, e.getMessage())
                    : e.fault().failure("Source '" + source + "': cannot read " + name + ". " + e.getMessage(), e);
        }
    }

    /** Lets go of the project's warehouse, if a scratch one has read from it. */
    public void close() {
        staging.filter(session -> !found.isEmpty() && !session.warehouse().equals(home))
                .ifPresent(scratch -> home.embedded().ifPresent(file -> scratch.run(file::detachFrom)));
    }

    private TableRelation inSession(Session session, TableName name, Predicate<String> isBuilt) {
        try {
            return session.call(connection -> describe(connection, name, isBuilt));
        } catch (StatementFailure e) {
            // Some engines take no further statement in a transaction that has had an error.
            session.rollback();
            throw e;
        }
    }

    private TableRelation outside(TableName name, Predicate<String> isBuilt) {
        try (Connection connection = connect(name)) {
            return describe(connection, name, isBuilt);
        } catch (Refusals.NotBuilt e) {
            throw missing(name, "There is no table in " + home.description() + " yet.");
        } catch (SQLException e) {
            Cancellation.checkAfter(e);
            throw new StatementFailure(backend, e);
        }
    }

    private Connection connect(TableName name) throws SQLException {
        try {
            return home.connect(Warehouse.Access.READ);
        } catch (Refusals.NotBuilt e) {
            if (name.parts().size() == 1) {
                throw e;
            }
            // On a server it is the lock that creates the schema, so connecting to write creates nothing.
            return home.embedded().isPresent()
                    ? home.embedded().get().connectToFile()
                    : home.connect(Warehouse.Access.WRITE);
        }
    }

    private TableRelation describe(Connection connection, TableName name, Predicate<String> isBuilt)
            throws SQLException {
        boolean lowers = connection.getMetaData().storesLowerCaseIdentifiers();
        List<String> parts = Lists.map(
                name.parts(), part -> lowers && !part.quoted() ? part.text().toLowerCase(Locale.ROOT) : part.text());
        List<String> own = Stream.of(connection.getCatalog(), connection.getSchema())
                .filter(Objects::nonNull)
                .toList();
        String table = parts.get(parts.size() - 1);
        if (endAlike(parts.subList(0, parts.size() - 1), own) && isBuilt.test(table.toLowerCase(Locale.ROOT))) {
            throw Fault.MODEL.failure(
                    "`table` names " + name
                            + ", which loadstar itself writes in this warehouse, so it cannot be a source."
                            + " Name a table of your own, with its schema if it is in another, or read stg_ tables with `sql`.");
        }
        // In full, a bare name means the same on the connection of a scratch warehouse.
        List<String> full =
                parts.size() == 1 ? Stream.concat(own.stream(), parts.stream()).toList() : parts;
        return TableRelation.describe(connection, backend.dialect(), name, full);
    }

    /** Whether two paths to a schema agree as far as both go. */
    private static boolean endAlike(List<String> one, List<String> other) {
        return IntStream.rangeClosed(1, Math.min(one.size(), other.size()))
                .allMatch(back -> one.get(one.size() - back).equalsIgnoreCase(other.get(other.size() - back)));
    }

    private LoadstarException missing(TableName name, @Nullable String why) {
        return Fault.MODEL.failure("`table` names " + name + ", which is no table or view that " + backend.name()
                + " can read. " + "Check the name; without a schema, it is sought in the warehouse's own. " + why);
    }
}
