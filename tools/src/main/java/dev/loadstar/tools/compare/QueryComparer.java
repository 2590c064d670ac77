package dev.loadstar.tools.compare;

import dev.loadstar.answer.Answer;
import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.sql.Identifiers;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Progress;
import dev.loadstar.metric.Heading;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.tools.compare.Comparer.Contender;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/** Times the saved queries in warehouses that are built, and holds each backend's rows against the first one's. */
record QueryComparer(Model model, List<Contender> built, Path folder, Progress progress) {
    private record Run(Contender contender, Answer answer, SpooledAnswer transcript, Duration took) {}

    /** Adds the first rows on which backends disagree to {@code differences}. */
    List<Comparison.Query> compare(List<Comparison.Difference> differences) {
        Map<SavedQuery, List<Run>> runs = new LinkedHashMap<>();
        model.queries().forEach(query -> runs.put(query, new ArrayList<>()));
        for (Contender contender : built) {
            String backend = contender.backend().name();
            new Journal(backend, contender.warehouse().description(), progress).step(backend + ": queries", () -> {
                try (OpenWarehouse answers = OpenWarehouse.open(model, contender.backend(), contender.warehouse())) {
                    runs.forEach((query, done) -> run(answers, contender, query).ifPresent(done::add));
                }
            });
        }
        List<Comparison.Query> compared = new ArrayList<>();
        runs.forEach((query, done) -> {
            String name = query.name().text();
            List<Comparison.Difference> found = done.stream()
                    .skip(1)
                    .flatMap(other -> differences("query " + name, done.get(0), other).stream())
                    .toList();
            differences.addAll(found);
            Map<String, Duration> times = new LinkedHashMap<>();
            done.forEach(run -> times.put(run.transcript().backend(), run.took()));
            compared.add(new Comparison.Query(
                    name, done.isEmpty() ? 0 : done.get(0).transcript().rows(), times, found.isEmpty()));
        });
        return compared;
    }

    /** SQL may well be meant for one engine, so a backend that has none, or that refuses it, only sits out. */
    private Optional<Run> run(OpenWarehouse answers, Contender contender, SavedQuery query) {
        String backend = contender.backend().name();
        if (query.sql().filter(sql -> !sql.isFor().test(backend)).isPresent()) {
            return Optional.empty();
        }
        Answer answer = answers.to(query);
        long start = System.nanoTime();
        try {
            SpooledAnswer transcript = SpooledAnswer.write(folder, backend, answer::stream);
            return Optional.of(new Run(contender, answer, transcript, Duration.ofNanos(System.nanoTime() - start)));
        } catch (LoadstarException e) {
            String message =
                    backend + " cannot answer the query " + query.name().text() + ". " + e.getMessage();
            if (query.question().isPresent() || e.fault() == Fault.ENVIRONMENT) {
                throw new LoadstarException(e.fault(), message, e);
            }
            progress.warned(message);
            return Optional.empty();
        }
    }

    private List<Comparison.Difference> differences(String subject, Run first, Run other) {
        if (first.transcript()
                .against(other.transcript(), subject, SpooledAnswer.Leeway.NONE)
                .isEmpty()) {
            return List.of();
        }
        Optional<List<Heading>> headings = first.answer().headings();
        boolean exact =
                headings.filter(all -> all.stream().noneMatch(Heading::inexact)).isPresent();
        double term = exact ? 0 : largestTerm(first);
        SpooledAnswer.Leeway leeway =
                column -> headings.map(all -> all.get(column).inexact()).orElse(true)
                        ? OptionalDouble.of(term)
                        : OptionalDouble.empty();
        List<Comparison.Difference> inOrder = first.transcript().against(other.transcript(), subject, leeway);
        if (inOrder.isEmpty() || exact) {
            return inOrder;
        }
        // SQL need not have an order, and sums that tie but for their noise may fall either way.
        List<Comparison.Difference> sorted = sorted(first).against(sorted(other), subject, leeway);
        return sorted.isEmpty() || headings.isEmpty() ? sorted : inOrder;
    }

    private SpooledAnswer sorted(Run run) {
        Backend backend = run.contender().backend();
        List<String> names = run.transcript().columns();
        List<Sql> places = IntStream.range(0, names.size())
                .mapToObj(place -> Sql.name("c" + place))
                .toList();
        Sql query = Sql.of(
                "with loadstar_result ({}) as (\n{}\n)\nselect {} from loadstar_result q order by {}",
                Sql.list(places),
                Sql.raw(run.answer().sql()),
                Sql.list(IntStream.range(0, names.size())
                        .mapToObj(i -> Sql.of(
                                "q.{} as {}",
                                places.get(i),
                                Sql.name(names.get(i).isEmpty() ? "?" : names.get(i))))
                        .toList()),
                Sql.list(places.stream()
                        .map(place -> backend.dialect().sorted(Sql.of("q.{}", place), false))
                        .toList()));
        return SpooledAnswer.write(
                folder,
                backend.name(),
                sink -> ReadOnlyQuery.run(backend, run.contender().warehouse(), query.toString(), sink));
    }

    /**
     * Terms that cancel leave a sum far smaller than its noise's cause. The largest stored double that the query names
     * stands in for the sum of absolute values.
     */
    private static double largestTerm(Run run) {
        Set<String> names = Identifiers.in(run.answer().sql());
        try (Session session = run.contender().read()) {
            return new StateStore(session)
                    .read().shapes().values().stream()
                            .filter(table -> names.contains(table.name()))
                            .flatMap(table -> table.columns().stream()
                                    .filter(column ->
                                            column.type().equals(Type.DOUBLE) && names.contains(column.name()))
                                    .map(column -> Sql.of(
                                            "select max(abs({})) from {} t",
                                            Sql.column("t", column.name()),
                                            Sql.table(table.name()))))
                            .mapToDouble(query -> session.query(query, List.of(Type.DOUBLE))
                                                    .get(0)
                                                    .values()
                                                    .get(0)
                                            instanceof Double most
                                    ? most
                                    : 0)
                            .max()
                            .orElse(0);
        }
    }
}
