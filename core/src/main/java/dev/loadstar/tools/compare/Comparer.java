package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Builds a model in a scratch warehouse on each of several backends, and compares every table and saved query. */
public final class Comparer {
    /** A backend, and the warehouse beside which its scratch one is made. */
    public record Contender(Backend backend, Warehouse warehouse) {}

    private Comparer() {}

    /** Takes the way to build the model in a given warehouse, and its star, which is asked for only if checksums differ. */
    public static Comparison compare(
            Model model,
            List<Contender> contenders,
            Function<Contender, Ledger> builder,
            Supplier<Star> star,
            Progress progress) {
        try (ScratchSpace space = new ScratchSpace()) {
            List<Comparison.Build> builds = new ArrayList<>();
            List<Comparison.Difference> differences = new ArrayList<>();
            Set<String> tolerated = new LinkedHashSet<>();
            List<Contender> built = new ArrayList<>();
            for (Contender contender : contenders) {
                Contender scratch = new Contender(contender.backend(), space.beside(contender.warehouse()));
                Ledger ledger = builder.apply(scratch);
                built.add(scratch);
                new Journal(ledger.backend(), ledger.warehouse(), progress)
                        .step(ledger.backend() + ": checksums", () -> builds.add(measure(scratch, ledger)));
                differences.addAll(differences(
                        built.get(0), builds.get(0), scratch, builds.get(builds.size() - 1), star, tolerated));
            }
            differences.forEach(difference -> tolerated.remove(difference.table()));
            List<Comparison.Query> queries = model.queries().isEmpty()
                    ? List.of()
                    : new QueryComparer(model, built, space.folder(), progress).compare(differences);
            return new Comparison(builds, differences, tolerated, queries);
        }
    }

    private static Comparison.Build measure(Contender scratch, Ledger ledger) {
        Map<String, String> checksums = new LinkedHashMap<>();
        try (Session session = read(scratch)) {
            State state = new StateStore(session).read();
            // A mart is compared as its query.
            ledger.tables().stream()
                    .filter(entry -> !entry.table().startsWith(TableNames.mart("")))
                    .forEach(entry -> checksums.put(
                            entry.table(),
                            Checksum.of(session, state.existing(entry.table()).orElseThrow())));
        }
        try {
            return new Comparison.Build(ledger, scratch.warehouse().size(), checksums);
        } catch (SQLException e) {
            throw new LoadstarException(
                    Fault.ENVIRONMENT,
                    "Cannot measure " + scratch.warehouse().description() + ": " + e.getMessage(),
                    e);
        }
    }

    /** Adds the tables that were compared with a tolerance to {@code tolerated}. */
    private static List<Comparison.Difference> differences(
            Contender first,
            Comparison.Build expected,
            Contender other,
            Comparison.Build found,
            Supplier<Star> star,
            Set<String> tolerated) {
        List<String> tables = expected.checksums().keySet().stream()
                .filter(table -> !Objects.equals(
                        expected.checksums().get(table), found.checksums().get(table)))
                .toList();
        if (tables.isEmpty()) {
            return List.of();
        }
        List<Fact> facts = star.get().all(Fact.class);
        try (Session left = read(first);
                Session right = read(other)) {
            State state = new StateStore(left).read();
            List<Comparison.Difference> differences = new ArrayList<>();
            for (String table : tables) {
                Optional<Fact> inexact = facts.stream()
                        .filter(fact -> fact.table().name().equals(table)
                                && !fact.inexactColumns().isEmpty())
                        .findFirst();
                if (inexact.isPresent()) {
                    tolerated.add(table);
                    differences.addAll(new InexactSums(inexact.get(), left, right).find());
                } else {
                    List<Column> columns =
                            Staging.dataColumns(state.existing(table).orElseThrow());
                    differences.addAll(new RowDifferences(table, columns, left, right).find());
                }
            }
            return differences;
        }
    }

    private static Session read(Contender contender) {
        return Session.open(contender.backend(), contender.warehouse(), Warehouse.Access.READ);
    }
}
