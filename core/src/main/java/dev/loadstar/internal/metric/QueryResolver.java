package dev.loadstar.internal.metric;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.resolve.NameRules;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Resolves what a model asks of its star: checks the metrics and the saved queries, and makes the marts. */
public record QueryResolver(Model model, Supplier<String> backend) {
    /** Adds to the model's mistakes each mart's SQL that is not one query. */
    public void checkSql() {
        model.queries().stream()
                .filter(SavedQuery::materialize)
                .flatMap(query -> sqlOf(query).stream())
                .forEach(text -> {
                    try {
                        SingleQuery.of(text.text(), "`sql`");
                    } catch (LoadstarException e) {
                        model.mistakes().add(text, String.valueOf(e.getMessage()));
                    }
                });
    }

    /** Adds to the model's mistakes those of its metrics and questions, and returns the warnings. */
    public List<String> checkMetrics(Star star) {
        Metrics metrics = new Metrics(model, star.starTables());
        List<String> warnings = metrics.check();
        return model.mistakes().isEmpty()
                ? Lists.concat(warnings, JoinedSums.warnings(model, metrics, star.all(Fact.class)))
                : warnings;
    }

    /** Adds to the model's mistakes those of its saved selects, and returns the others. */
    public List<Select> checkSelects(Star star) {
        SavedQueries saved = new SavedQueries(model, star.tables(), model.mistakes(), false);
        return model.queries().stream()
                .flatMap(query -> saved.select(query).stream())
                .map(SavedSelect::select)
                .toList();
    }

    /** Call this once the questions are known to have no mistake. */
    public Star addMarts(Star star) {
        SavedQueries saved = new SavedQueries(model, star.tables(), model.mistakes(), false);
        List<Mart> marts = model.queries().stream()
                .filter(SavedQuery::materialize)
                .flatMap(query -> mart(query, saved, star.starTables()).stream())
                .toList();
        model.mistakes().failIfAny();
        return star.with(marts);
    }

    /** One query's mart over these tables; empty if the query could not be read. */
    public Optional<Mart> mart(SavedQuery query, SavedQueries saved, List<Table> tables) {
        NameRules names = new NameRules(Table.Kind.MART, query.name(), model.timezone(), model.mistakes());
        return sqlOf(query)
                .map(sql -> written(names.table(), SingleQuery.of(sql.text()), tables))
                .or(() -> saved.mart(query));
    }

    private Optional<Word> sqlOf(SavedQuery query) {
        return query.sql().flatMap(sql -> sql.of().apply(backend.get()));
    }

    /** A query that names a flat view reads the tables behind it. */
    private Mart written(String table, String text, List<Table> tables) {
        Set<String> named = new HashSet<>(SqlLexer.SEARCHING.read(text).names());
        Map<String, Table> byName = tables.stream().collect(Collectors.toMap(Table::name, shape -> shape));
        tables.stream()
                .filter(fact ->
                        fact.kind() == Table.Kind.FACT && named.contains(TableNames.flatView(TableNames.inModel(fact))))
                .flatMap(fact -> FlatView.of(fact, byName).stream())
                .toList()
                .forEach(view -> named.addAll(view.select().tables()));
        named.remove(table);
        return new Mart.Native(
                Table.mart(table, List.of()),
                text,
                Lists.filter(TableNames.in(model).keySet(), named::contains));
    }
}
