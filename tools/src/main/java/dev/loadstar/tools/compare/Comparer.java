package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.project.Project;
import dev.loadstar.internal.project.Settings;
import dev.loadstar.internal.query.Lineage;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.lineage.Lineages;
import dev.loadstar.tools.lineage.StagedModel;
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

/** Builds a model in a scratch warehouse on each of several backends, and compares every table and saved query. */
public final class Comparer {
    /** A backend, and the scratch warehouse in which it has built the model. */
    record Contender(Backend backend, Warehouse warehouse) {
        Session read() {
            return Session.open(backend, warehouse, Warehouse.Access.READ);
        }

        OpenWarehouse open(Model model) {
            return OpenWarehouse.open(model, backend, warehouse);
        }
    }

    private Comparer() {}

    public static Comparison compare(Project project, List<String> backends) {
        requireComparable(backends, project.settings());
        Model model = project.modelToBuild();
        Progress progress = project.progress();
        // A wrong address of any backend is reported before the first one builds.
        Map<Project, Warehouse> hosts = new LinkedHashMap<>();
        for (String backend : backends) {
            Project own = on(backend, project, progress.prefixed(backend + ": "));
            hosts.put(own, own.scratchHost(model));
        }
        try (ScratchSpace space = new ScratchSpace()) {
            List<Comparison.Build> builds = new ArrayList<>();
            List<Comparison.Difference> differences = new ArrayList<>();
            Set<String> tolerated = new LinkedHashSet<>();
            List<Contender> built = new ArrayList<>();
            hosts.forEach((own, host) -> {
                Contender scratch = new Contender(own.backend(model), space.beside(host));
                Ledger ledger = own.scratchBuild(model, scratch.warehouse()).run();
                built.add(scratch);
                new Journal(ledger.backend(), ledger.warehouse(), progress)
                        .step(
                                ledger.backend() + ": checksums",
                                () -> builds.add(measure(scratch, ledger, TableNames.in(model))));
                differences.addAll(differences(
                        model, built.get(0), builds.get(0), scratch, builds.get(builds.size() - 1), tolerated));
            });
            differences.forEach(difference -> tolerated.remove(difference.table()));
            List<Comparison.Query> queries = model.queries().isEmpty()
                    ? List.of()
                    : new QueryComparer(model, built, space.folder(), progress).compare(differences);
            return new Comparison(builds, differences, tolerated, queries);
        }
    }

    private static void requireComparable(List<String> backends, Settings settings) {
        if (backends.isEmpty() || Set.copyOf(backends).size() < backends.size()) {
            throw Fault.MODEL.failure("Name each backend to compare once, as in --backends a,b.");
        }
        List<String> servers = Lists.filter(backends, Comparer::isServer);
        if (servers.size() > 1 && settings.url().isPresent()) {
            throw Fault.MODEL.failure("--url cannot be the address of " + String.join(" and of ", servers)
                    + ". Give each its own in LOADSTAR_<BACKEND>_URL, or under `backends` in the model.");
        }
    }

    /** The project on one of the backends. A URL or a schema that the caller gave is meant for a server. */
    private static Project on(String backend, Project project, Progress progress) {
        Settings settings = project.settings().withBackend(backend);
        return new Project(
                project.folder(),
                isServer(backend) ? settings : settings.withAddress(Optional.empty(), Optional.empty()),
                progress);
    }

    private static boolean isServer(String backend) {
        return Settings.installed(backend).capabilities().server();
    }

    private static Comparison.Build measure(Contender scratch, Ledger ledger, Map<String, Table.Kind> modelled) {
        Map<String, String> checksums = new LinkedHashMap<>();
        try (Session session = scratch.read()) {
            State state = new StateStore(session).read();
            // A mart is compared as its query.
            ledger.tables().stream()
                    .filter(entry -> modelled.get(entry.table()) != Table.Kind.MART)
                    .forEach(entry -> checksums.put(
                            entry.table(),
                            Checksum.of(session, state.existing(entry.table()).orElseThrow())));
        }
        try {
            return new Comparison.Build(ledger, scratch.warehouse().size(), checksums);
        } catch (SQLException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot measure " + scratch.warehouse().description() + ": " + e.getMessage(), e);
        }
    }

    /** Adds the tables that were compared with a tolerance to {@code tolerated}. */
    private static List<Comparison.Difference> differences(
            Model model,
            Contender first,
            Comparison.Build expected,
            Contender other,
            Comparison.Build found,
            Set<String> tolerated) {
        List<String> tables = Lists.filter(
                expected.checksums().keySet(),
                table -> !Objects.equals(
                        expected.checksums().get(table), found.checksums().get(table)));
        if (tables.isEmpty()) {
            return List.of();
        }
        try (OpenWarehouse warehouse = first.open(model);
                Session right = other.read()) {
            Session left = warehouse.session();
            Lineages lineages = new Lineages(new StagedModel(warehouse), model.queries());
            List<Comparison.Difference> differences = new ArrayList<>();
            for (String table : tables) {
                List<Column> columns =
                        Staging.dataColumns(warehouse.state().existing(table).orElseThrow());
                Map<Column, Lineage> inexact =
                        Maps.of(columns, column -> lineages.of(table).getOrDefault(column.name(), Lineage.NONE));
                inexact.entrySet()
                        .removeIf(column ->
                                !InexactColumns.mayDiffer(column.getKey().type(), column.getValue()));
                if (inexact.isEmpty()) {
                    differences.addAll(new RowDifferences(table, columns, left, right).find());
                } else {
                    tolerated.add(table);
                    List<Column> exact = Lists.filter(columns, column -> !inexact.containsKey(column));
                    differences.addAll(new InexactColumns(table, exact, inexact, left, right).find());
                }
            }
            return differences;
        }
    }
}
