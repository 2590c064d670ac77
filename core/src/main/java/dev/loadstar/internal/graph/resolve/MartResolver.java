package dev.loadstar.internal.graph.resolve;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.metric.CompiledQuestion;
import dev.loadstar.internal.metric.Metrics;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns the saved queries that have {@code materialize} into marts. */
public final class MartResolver {
    private MartResolver() {}

    /** Adds to the model's mistakes each mart's SQL for a backend that is not one query. */
    public static void checkSql(Model model, Supplier<String> backend) {
        model.queries().stream()
                .filter(SavedQuery::materialize)
                .flatMap(query -> query.sql().flatMap(sql -> sql.of().apply(backend.get())).stream())
                .forEach(text -> {
                    try {
                        SingleQuery.of(text.text(), "`sql`");
                    } catch (LoadstarException e) {
                        model.mistakes().add(text, String.valueOf(e.getMessage()));
                    }
                });
    }

    /** Takes a model whose questions are sound. */
    static List<Mart> resolve(Model model, List<Table> tables) {
        return model.queries().stream()
                .filter(SavedQuery::materialize)
                .flatMap(query -> resolve(query, model, tables).stream())
                .toList();
    }

    /** One query's mart; empty if the query could not be read. */
    public static Optional<Mart> resolve(SavedQuery query, Model model, List<Table> tables) {
        NameRules names = new NameRules(Mart.PREFIX, query.name(), model.timezone(), model.mistakes());
        return query.sql()
                .<Mart>map(sql -> new Mart.Written(names.table(), sql))
                .or(() -> query.question()
                        .map(question -> asked(names, question, new Metrics(model, tables).compile(question), tables)));
    }

    private static Mart asked(NameRules names, Question question, CompiledQuestion compiled, List<Table> tables) {
        List<Word> origins = Stream.concat(question.by().stream(), question.metrics().stream())
                .toList();
        List<Column> columns = new ArrayList<>();
        for (Heading heading : compiled.headings()) {
            names.claim(heading.column(), origins.get(columns.size()));
            columns.add(new Column(heading.column(), heading.type()));
        }
        Set<String> read = compiled.tables();
        return new Mart.Asked(
                Table.mart(names.table(), columns),
                compiled,
                tables.stream().filter(table -> read.contains(table.name())).toList());
    }
}
