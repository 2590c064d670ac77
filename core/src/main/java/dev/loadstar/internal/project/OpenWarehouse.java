package dev.loadstar.internal.project;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.metric.Coverage;
import dev.loadstar.internal.metric.Metrics;
import dev.loadstar.internal.metric.SavedQueries;
import dev.loadstar.internal.metric.SavedSelect;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.plan.derived.MartPlanner;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.State;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.sql.Table;
import dev.loadstar.state.RunHistory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A built warehouse with its model, read in one transaction. */
public final class OpenWarehouse extends Answers {
    private final Model model;
    private final Session session;
    private final State state;
    private final List<Table> tables;
    private final Metrics metrics;

    private OpenWarehouse(Model model, Session session, State state) {
        this.model = model;
        this.session = session;
        this.state = state;
        tables = Lists.filter(
                state.shapes().values(), table -> state.existing(table.name()).isPresent());
        metrics = new Metrics(model, tables);
    }

    /** Needs none of the model's sources: the warehouse knows the shapes of its tables. */
    public static OpenWarehouse open(Model model, Backend backend, Warehouse warehouse) {
        Session session = Session.open(backend, warehouse, Warehouse.Access.READ);
        try {
            Schemas schemas = new Schemas(session);
            schemas.requireBuilt();
            State state = new StateStore(session).read();
            schemas.requireWhole(state.relations());
            return new OpenWarehouse(model, session, state);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public static OpenWarehouse of(Answers answers) {
        return (OpenWarehouse) answers;
    }

    /** The same transaction, with more metrics than the model has. Closing either closes both. */
    public OpenWarehouse withMetrics(List<MetricModel> more) {
        return new OpenWarehouse(model.withMetrics(more), session, state);
    }

    public Session session() {
        return session;
    }

    public Model model() {
        return model;
    }

    @Override
    public String backend() {
        return session.backend().name();
    }

    /** The shapes and sizes of the tables. */
    public State state() {
        return state;
    }

    /** The flat views and the marts, by name. */
    public Map<String, Derived> derived() {
        return new StateStore(session).derived(state.relations());
    }

    @Override
    public RunHistory history(int mostRuns) {
        return new RunReader(session).history(state, mostRuns);
    }

    public Metrics metrics() {
        return metrics;
    }

    /** One of the model's {@code queries}. */
    public SavedQuery saved(String name) {
        return model.queries().stream()
                .filter(query -> query.name().text().equals(name))
                .findFirst()
                .orElseThrow(() -> Fault.MODEL.failure("There is no saved query " + Values.show(name) + ". "
                        + Names.suggest(
                                name,
                                Lists.map(model.queries(), query -> query.name().text()))));
    }

    @Override
    public Answer to(String savedQuery) {
        return to(saved(savedQuery));
    }

    @Override
    public Answer to(Question question) {
        return PreparedAnswer.of(session, metrics.compile(question));
    }

    public Answer to(SavedQuery query) {
        if (query.question().isPresent()) {
            return to(query.question().get());
        }
        if (query.select().isPresent()) {
            return toSelect(query);
        }
        Optional<Word> sql = query.sql()
                .flatMap(written -> written.of().apply(session.backend().name()));
        if (sql.isEmpty()) {
            model.mistakes().failIfAny();
        }
        return PreparedAnswer.of(
                session,
                SingleQuery.of(
                        sql.orElseThrow().text(), session.backend().dialect().lexer()));
    }

    /** The model's saved queries over the tables as they are built. */
    public SavedQueries savedQueries(Mistakes found) {
        return new SavedQueries(model, tables, found, true);
    }

    /** A saved query's {@code select}, typed over the warehouse's tables. */
    public SavedSelect select(SavedQuery query) {
        Mistakes found = model.mistakes().copy();
        return savedQueries(found)
                .select(query)
                .orElseThrow(
                        () -> Fault.MODEL.failure(
                                found.failure().getMessage()
                                        + "\n\nThe query was read against the tables as they are built. If the model has changed since, run `loadstar build`."));
    }

    /** Staging changes before a build is known to succeed, so a mart that is made from it answers for its query. */
    private Answer toSelect(SavedQuery query) {
        SavedSelect saved = select(query);
        if (!query.materialize() || !saved.readsStaging()) {
            model.queries().stream()
                    .filter(other ->
                            saved.reads().contains(TableNames.mart(other.name().text())))
                    .forEach(other -> published(martOf(other)));
            return PreparedAnswer.of(session, saved.select(), saved.columns(), List.of());
        }

        Mart.Typed mart = martOf(query);
        boolean isCurrent = published(mart)
                .definition()
                .equals(MartPlanner.definition(mart, session.backend().dialect()));
        return PreparedAnswer.of(
                session,
                saved.fromMart(mart.table()),
                saved.columns(),
                isCurrent
                        ? List.of()
                        : List.of("These rows are from " + mart.tableName()
                                + ", whose query has changed since it was built. Run `loadstar build`."));
    }

    private Mart.Typed martOf(SavedQuery query) {
        return savedQueries(model.mistakes().copy()).mart(query).orElseThrow();
    }

    /** Refuses a mart that was built with other columns or types, as its values would be misread. */
    private Derived published(Mart.Typed mart) {
        Derived built = derived().get(mart.tableName());
        if (built == null
                || !built.shape()
                        .equals(MartPlanner.shape(mart, session.backend().dialect()))) {
            throw Fault.MODEL.failure(
                    mart.tableName() + " is not in the warehouse yet, as the model now has it. Run `loadstar build`.");
        }
        return built;
    }

    /** The periods of a calendar or clock role that a question's conditions let through, with or without rows. */
    public Answer periods(Coverage coverage, String role) {
        return PreparedAnswer.of(
                session, coverage.admitted(role, session.backend().dialect()).toString());
    }

    @Override
    public void requireSameTables() {
        if (!session.backend().capabilities().server()) {
            return;
        }
        try (Session now = Session.open(session.backend(), session.warehouse(), Warehouse.Access.READ)) {
            State current = new StateStore(now).read();
            if (!shapes(now, current).equals(shapes(session, state))) {
                throw new Refusals.Busy("A build changed the tables while they were read. Try again.", null);
            }
        }
    }

    private static List<Object> shapes(Session session, State state) {
        return List.of(
                state.shapes().values().stream()
                        .filter(table -> table.kind() != Table.Kind.STAGING)
                        .collect(Collectors.toSet()),
                new StateStore(session)
                        .derived(state.relations()).values().stream()
                                .map(Derived::shape)
                                .toList());
    }

    @Override
    public void close() {
        session.close();
    }
}
