package dev.loadstar.internal.run;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.derived.MartPart;
import dev.loadstar.internal.plan.derived.MartPlanner;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Fills marts inside a publication, once the star's tables are final. */
final class MartRunner {
    private final Session session;
    private final Publication publication;
    private final Planning planning;

    /** The marts whose tables this build has already made or checked. */
    private final Map<String, Derived> shaped = new HashMap<>();

    private final Map<String, Long> loaded = new HashMap<>();

    /** The marts that this build has filled, with their sizes. Those that it revised also have their changes. */
    private final Map<String, Long> sizes = new HashMap<>();

    private final Map<String, StoredTable> revised = new HashMap<>();

    MartRunner(Session session, Publication publication, Planning planning) {
        this.planning = planning;
        this.session = session;
        this.publication = publication;
    }

    boolean refreshedAny() {
        return !loaded.isEmpty();
    }

    boolean refreshed(String mart) {
        return loaded.containsKey(mart);
    }

    /** Takes what gives a table of the star with its change, if that is known. */
    void refresh(Write.Refresh step, Loading loading, Function<String, Optional<StoredTable>> tables) {
        if (step.surely() || step.typed().isEmpty() || !revise(step, loading, tables)) {
            refill(step);
        }
    }

    private boolean revise(Write.Refresh step, Loading loading, Function<String, Optional<StoredTable>> tables) {
        Mart.Typed mart = step.typed().orElseThrow();
        Derived before = step.before().orElseThrow();
        Optional<MartPart> part = TooWide.unless(() -> MartPart.of(
                loading.workspace(),
                mart,
                before.rows(),
                table -> (refreshed(table)
                                ? Optional.ofNullable(revised.get(table))
                                : tables.apply(table).or(() -> unchanged(table)))
                        .orElseThrow(TooWide::new)));
        part.ifPresent(rows -> {
            TableChange emptied = rows.stale().delete(loading);
            long added = rows.fresh()
                    .map(fresh -> session.call(connection -> publication.append(mart.table(), rows.select(fresh))))
                    .orElse(0L);
            long size = before.rows() - rows.stale().size() + added;
            revised.put(
                    step.mart(),
                    new StoredTable(
                            mart.table(),
                            size,
                            new TableChange(
                                    rows.fresh().map(Sql::table).stream().toList(),
                                    emptied.removed(),
                                    added,
                                    Optional.empty())));
            finish(before.withRows(step.definition(), size), added);
        });
        return part.isPresent();
    }

    /** Another mart, as the last build left it. */
    private Optional<StoredTable> unchanged(String name) {
        return planning.whole().all(Mart.Typed.class).stream()
                .filter(mart -> mart.tableName().equals(name))
                .findFirst()
                .map(mart -> StoredTable.unchanged(
                        mart.table(), planning.inventory().sizes().getOrDefault(name, 0L)));
    }

    private void finish(Derived mart, long added) {
        new StateStore(session).save(mart);
        loaded.put(mart.name(), added);
        sizes.put(mart.name(), mart.rows());
    }

    private void refill(Write.Refresh step) {
        Derived mart = makeTable(step);
        // The engine alone knows the types of a query in its own SQL, and a publication needs only the names.
        List<Column> named = Lists.map(mart.columns(), name -> new Column(name, Type.TEXT));
        Table table = step.typed().map(Mart.Typed::table).orElse(Table.mart(mart.name(), named));
        session.run(connection -> publication.delete(table, Optional.empty()));
        long rows = session.call(connection -> publication.append(table, select(step)));
        session.backend().dialect().analyze(mart.name()).ifPresent(session::execute);
        finish(mart.withRows(step.definition(), rows), rows);
    }

    /** Gives a mart its table. One that has the right columns stays, with all that users have put on it. */
    Derived makeTable(Write.Refresh step) {
        Optional<Derived> before = Optional.ofNullable(shaped.get(step.mart()))
                .or(step::before)
                // One of the project's scripts may have dropped it since.
                .filter(mart -> session.relations().contains(mart.name()));
        Sql empty = Sql.of("{} limit 0", select(step));
        Derived wanted = step.typed()
                .map(typed -> blank(
                        step,
                        typed.table().columnNames(),
                        MartPlanner.shape(typed, session.backend().dialect())))
                .orElseGet(() -> probe(step, empty));
        if (!before.map(Derived::shape).equals(Optional.of(wanted.shape()))) {
            SqlStatement create = step.create().orElse(SqlStatement.createTable(step.mart(), empty));
            UsersObjects.onModel(session, List.of())
                    .keepThrough(List.of(), List.of(Replacement.making(before, wanted, create)));
        }
        shaped.put(step.mart(), wanted);
        return wanted;
    }

    private Sql select(Write.Refresh step) {
        return step.typed().isPresent()
                ? step.select()
                : Sql.raw(session.redirect(step.select().toString()));
    }

    /** The ledger's entries for those of the model's marts that are there. */
    List<Ledger.Entry> entries() {
        Map<String, Long> sizesBefore = planning.inventory().sizes();
        return planning.star().marts().stream()
                .map(Mart::tableName)
                .filter(name -> loaded.containsKey(name) || sizesBefore.containsKey(name))
                .<Ledger.Entry>map(name -> {
                    long work = loaded.getOrDefault(name, 0L);
                    long rows = sizes.getOrDefault(name, sizesBefore.getOrDefault(name, 0L));
                    return new Ledger.Loaded(name, rows, work, work, Map.of(), 0, 0, 0, Map.of());
                })
                .toList();
    }

    /** Asks the engine for the columns of a query in its own SQL. */
    private Derived probe(Write.Refresh step, Sql empty) {
        return session.call(connection -> {
            try (Statement statement = Cancellation.statement(connection);
                    ResultSet none =
                            statement.executeQuery(session.transaction().render(empty))) {
                ResultSetMetaData columns = none.getMetaData();
                List<String> names = new ArrayList<>();
                List<Object> types = new ArrayList<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    names.add(columns.getColumnLabel(i));
                    types.add(List.of(columns.getColumnTypeName(i), columns.getPrecision(i), columns.getScale(i)));
                }
                return blank(step, names, Fingerprint.of(Json.write(List.of(names, types))));
            }
        });
    }

    private static Derived blank(Write.Refresh step, List<String> columns, String shape) {
        return new Derived(step.mart(), Derived.Kind.TABLE, "", shape, columns, 0);
    }
}
