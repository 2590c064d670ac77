package dev.loadstar.tools.compare;

import dev.loadstar.answer.Answer;
import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.query.Lineage;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.compare.Comparer.Contender;
import dev.loadstar.tools.lineage.Lineages;
import dev.loadstar.tools.lineage.StagedModel;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/** Times the saved queries in warehouses that are built, and compares each backend's rows with the first one's. */
record QueryComparer(Model model, List<Contender> built, Path folder, Progress progress) {
    private record Run(Contender contender, Answer answer, SpooledAnswer rows, Duration took) {}

    /** Adds the first rows on which backends disagree to {@code differences}. */
    List<Comparison.Query> compare(List<Comparison.Difference> differences) {
        Map<SavedQuery, List<Run>> runs = new LinkedHashMap<>();
        model.queries().forEach(query -> runs.put(query, new ArrayList<>()));
        for (Contender contender : built) {
            String backend = contender.backend().name();
            new Journal(backend, contender.warehouse().description(), progress).step(backend + ": queries", () -> {
                try (OpenWarehouse answers = contender.open(model)) {
                    runs.forEach((query, done) -> run(answers, contender, query).ifPresent(done::add));
                }
            });
        }
        List<Comparison.Query> compared = new ArrayList<>();
        runs.forEach((query, done) -> {
            String name = query.name().text();
            List<Comparison.Difference> found = done.stream()
                    .skip(1)
                    .flatMap(other -> differences(query, done.get(0), other).stream())
                    .toList();
            differences.addAll(found);
            Map<String, Duration> times = new LinkedHashMap<>();
            done.forEach(run -> times.put(run.rows().backend(), run.took()));
            compared.add(new Comparison.Query(
                    name, done.isEmpty() ? 0 : done.get(0).rows().size(), times, found.isEmpty()));
        });
        return compared;
    }

    /** SQL may well be meant for one engine, so a backend that has none, or that refuses it, is left out. */
    private Optional<Run> run(OpenWarehouse answers, Contender contender, SavedQuery query) {
        String backend = contender.backend().name();
        if (query.sql().filter(sql -> !sql.isFor().test(backend)).isPresent()) {
            return Optional.empty();
        }
        Answer answer = answers.to(query);
        long start = System.nanoTime();
        try {
            SpooledAnswer rows = SpooledAnswer.write(folder, backend, answer::stream);
            return Optional.of(new Run(contender, answer, rows, Duration.ofNanos(System.nanoTime() - start)));
        } catch (LoadstarException e) {
            String message =
                    backend + " cannot answer the query " + query.name().text() + ". " + e.getMessage();
            if (query.sql().isEmpty() || e.fault() == Fault.ENVIRONMENT) {
                throw e.fault().failure(message, e);
            }
            progress.warned(message);
            return Optional.empty();
        }
    }

    private List<Comparison.Difference> differences(SavedQuery query, Run first, Run other) {
        String subject = "query " + query.name().text();
        if (first.rows()
                .differencesFrom(other.rows(), subject, SpooledAnswer.Tolerance.NONE)
                .isEmpty()) {
            return List.of();
        }
        double term = largestTerm(first);
        if (query.sql().isEmpty()) {
            return typedDifferences(query, subject, term, first, other);
        }
        SpooledAnswer.Tolerance tolerance = column -> OptionalDouble.of(term);
        // SQL need not have an order.
        return first.rows().differencesFrom(other.rows(), subject, tolerance).isEmpty()
                ? List.of()
                : sorted(first).differencesFrom(sorted(other), subject, tolerance);
    }

    /** For a question or a select, of which it is known which columns are inexact. */
    private List<Comparison.Difference> typedDifferences(
            SavedQuery query, String subject, double term, Run first, Run other) {
        Select select;
        List<OptionalDouble> allowed = new ArrayList<>();
        boolean mayReorder;
        try (OpenWarehouse warehouse = first.contender().open(model)) {
            StagedModel staged = new StagedModel(warehouse);
            Lineages lineages = new Lineages(staged, model.queries());
            select = staged.select(query).orElseThrow();
            lineages.of(select).forEach((name, lineage) -> {
                boolean inexact = query.question().isPresent()
                        ? lineage.inexact()
                        : InexactColumns.mayDiffer(
                                Maps.get(select.columns(), name).type(), lineage);
                allowed.add(
                        inexact
                                ? OptionalDouble.of(
                                        Math.max(term, InexactColumns.largestTerm(lineage, warehouse.session())))
                                : OptionalDouble.empty());
            });
            List<Expression> keys = select.order().values();
            mayReorder = lineages
                    .of(new Select(
                            select.shared(), select.rows(), Maps.by(keys, key -> "k" + keys.indexOf(key)), Order.NONE))
                    .values()
                    .stream()
                    .anyMatch(Lineage::inexact);
        }
        List<Comparison.Difference> inOrder = first.rows().differencesFrom(other.rows(), subject, allowed::get);
        if (inOrder.isEmpty() || !mayReorder) {
            return inOrder;
        }
        // Sums that differ only by rounding may sort either way, so the exact columns order the rows first.
        List<Expression> values = List.copyOf(select.columns().values());
        List<SortKey> order = IntStream.range(0, values.size())
                .boxed()
                .sorted(Comparator.comparing(column -> allowed.get(column).isPresent()))
                .map(values::get)
                .filter(value -> !Expressions.references(value).isEmpty())
                .map(SortKey::ascending)
                .toList();
        Select sorted = new Select(select.shared(), select.rows(), select.columns(), new Order(order, List.of()));
        return answer(first, sorted)
                        .differencesFrom(answer(other, sorted), subject, allowed::get)
                        .isEmpty()
                ? List.of()
                : inOrder;
    }

    private SpooledAnswer answer(Run run, Select select) {
        Backend backend = run.contender().backend();
        try (Session session = run.contender().read()) {
            return SpooledAnswer.write(folder, backend.name(), sink -> {
                sink.columns(run.rows().columns());
                session.stream(
                        SqlWriter.write(select, backend.dialect()),
                        Lists.map(select.columns().values(), Expression::type),
                        row -> sink.row(row.values()));
            });
        }
    }

    private SpooledAnswer sorted(Run run) {
        Backend backend = run.contender().backend();

        List<Sql> aliases = new ArrayList<>();
        List<Sql> columns = new ArrayList<>();
        List<Sql> order = new ArrayList<>();
        for (String name : run.rows().columns()) {
            Sql alias = Sql.name("c" + aliases.size());
            aliases.add(alias);
            columns.add(Sql.of("q.{} as {}", alias, Sql.name(name.isEmpty() ? "?" : name)));
            order.add(backend.dialect().sorted(Sql.of("q.{}", alias), false));
        }
        Sql query = Sql.of("""
        with loadstar_result ({aliases}) as (
        {query}
        )
        select {columns} from loadstar_result q order by {order}""")
                .with("aliases", aliases)
                .with("query", Sql.raw(run.answer().sql()))
                .with("columns", columns)
                .with("order", order);
        return SpooledAnswer.write(
                folder,
                backend.name(),
                sink -> ReadOnlyQuery.run(backend, run.contender().warehouse(), query.toString(), sink));
    }

    /**
     * The rounding error of a sum grows with its terms, even if they cancel and leave it near zero. The terms are not known
     * here, so the tolerance is taken from the largest value in any column of doubles that the query names.
     */
    private static double largestTerm(Run run) {
        Set<String> names = SqlLexer.SEARCHING.read(run.answer().sql()).names();
        double largest = 0;
        try (Session session = run.contender().read()) {
            for (Table table : new StateStore(session).read().shapes().values()) {
                for (Column column : table.columns()) {
                    if (names.contains(table.name())
                            && names.contains(column.name())
                            && column.type().equals(Type.DOUBLE)) {
                        Sql query = Sql.of("select max(abs(t.{column})) from {table} t")
                                .with("column", column)
                                .with("table", table);
                        if (session.query(query, List.of(Type.DOUBLE))
                                        .get(0)
                                        .values()
                                        .get(0)
                                instanceof Double most) {
                            largest = Math.max(largest, most);
                        }
                    }
                }
            }
        }
        return largest;
    }
}
