package dev.loadstar.tools.init;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.internal.run.Build;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.tools.init.types.Declared;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Builds versions of the draft in scratch warehouses, and mends the sources that cannot be staged as they stand.
 *
 * @param scratch makes a new warehouse
 * @param model writes the YAML of a model that has only these sources
 */
record TrialBuilds(
        Path project,
        Backend backend,
        ModelReader reader,
        Supplier<Warehouse> scratch,
        Function<List<DraftSource>, String> model,
        Notes notes) {
    /** A scratch warehouse, and the account of the build in it. */
    record Trial(Warehouse warehouse, Ledger ledger) {}

    Ledger build(String text, Warehouse warehouse) {
        return new Build(project, reader.parse(text), backend, warehouse, BuildOptions.DEFAULT, Progress.SILENT).run();
    }

    /** Why the data does not allow this dimension of one source, if it does not. */
    Optional<String> faultOf(DraftSource source, DraftTable dimension) {
        YamlWriter yaml = new YamlWriter();
        yaml.line(0, "dimensions:");
        dimension.write(yaml);
        // An embedded backend has one file in each space, and the draft's is in use.
        try (ScratchSpace space = new ScratchSpace()) {
            build(model.apply(List.of(source)) + yaml, space.beside(scratch.get()));
            return Optional.empty();
        } catch (LoadstarException e) {
            if (e.fault() != Fault.DATA) {
                throw e;
            }
            return Optional.of(brief(e));
        }
    }

    void examine(Trial trial, Consumer<DataProbe> questions) {
        try (Session session = Session.open(backend, trial.warehouse(), Warehouse.Access.READ)) {
            questions.accept(new DataProbe(session));
        }
    }

    /** Stages the sources as they are. One that cannot be read is removed, unless none can. */
    Trial untyped(List<DraftSource> sources, List<String> comments) {
        try {
            return stage(sources);
        } catch (LoadstarException first) {
            for (DraftSource source : List.copyOf(sources)) {
                Optional<LoadstarException> failure = open(source).map(Secrets::unquoted);
                if (failure.isPresent()) {
                    if (sources.size() == 1 || failure.get().fault() == Fault.ENVIRONMENT) {
                        throw failure.get();
                    }
                    sources.remove(source);
                    notes.warn(comments, source.listed.name() + " is left out: " + brief(failure.get()));
                }
            }
            return stage(sources);
        }
    }

    private Optional<LoadstarException> open(DraftSource source) {
        Optional<LoadstarException> failure = failureOf(source);
        if (failure.filter(found -> found.getMessage().contains("the file's `encoding`"))
                .isPresent()) {
            // Leaving the file out would write a model, which a second init does not overwrite.
            throw Fault.DATA.failure(
                    failure.get().getMessage().replaceFirst("(?s) Give source '\\w+' the file's `encoding`.*", "")
                            + " Name the encoding with --encoding, such as windows-1252, gbk or utf-16le: init guesses none."
                            + " Every text source then gets that `encoding`; take it off those that are UTF-8.");
        }
        if (failure.filter(found -> found.getMessage().contains("`bad_values: reject`"))
                        .isPresent()
                && setAside(source)) {
            failure = Optional.empty();
        }
        return failure;
    }

    private boolean setAside(DraftSource source) {
        source.options.put("bad_values", "reject");
        Ledger.Entry staged = stage(List.of(source)).ledger().table(TableNames.staging(source.name));
        source.malformed = staged.rejected();
        if (staged.rejected() >= staged.rows()) {
            return false;
        }
        notes.warn(
                source.notes,
                source.name + " has " + Counts.of(staged.rejected(), "row")
                        + " that cannot be read. `bad_values: reject` sets them aside in loadstar_rejects, so the star lacks them.");
        return true;
    }

    /** Stages the sources with their types. A column whose values the reader refuses becomes text. */
    Trial typed(List<DraftSource> sources) {
        try {
            return stage(sources);
        } catch (LoadstarException first) {
            for (DraftSource source : sources) {
                if (failureOf(source).isPresent()) {
                    Map<String, Declared> wanted = new LinkedHashMap<>(source.columns);
                    source.columns.replaceAll((column, declared) -> Declared.as(Type.TEXT));
                    tryTypes(source, wanted, List.copyOf(wanted.keySet()));
                }
            }
            return stage(sources);
        }
    }

    /** Gives these columns their wanted types. If staging then fails, each half is tried, to find those that must stay text. */
    private void tryTypes(DraftSource source, Map<String, Declared> wanted, List<String> columns) {
        columns.forEach(column -> source.columns.put(column, Objects.requireNonNull(wanted.get(column))));
        Optional<LoadstarException> failure = failureOf(source);
        if (failure.isEmpty()) {
            return;
        }
        if (failure.get().fault() == Fault.ENVIRONMENT || columns.isEmpty()) {
            throw failure.get();
        }
        columns.forEach(column -> source.columns.put(column, Declared.as(Type.TEXT)));
        if (columns.size() == 1) {
            notes.warn(source.notes, source.name + "." + columns.get(0) + " is left as text: " + brief(failure.get()));
        } else {
            tryTypes(source, wanted, columns.subList(0, columns.size() / 2));
            tryTypes(source, wanted, columns.subList(columns.size() / 2, columns.size()));
        }
    }

    private Optional<LoadstarException> failureOf(DraftSource source) {
        try {
            stage(List.of(source));
            return Optional.empty();
        } catch (LoadstarException e) {
            return Optional.of(e);
        }
    }

    private Trial stage(List<DraftSource> sources) {
        Warehouse warehouse = scratch.get();
        Ledger ledger = build(model.apply(sources), warehouse);
        for (DraftSource source : sources) {
            if (!source.columns.isEmpty()
                    && ledger.table(TableNames.staging(source.name)).rejected() > source.malformed) {
                throw Fault.DATA.failure("some of its values do not fit the type that the others have.");
            }
        }
        return new Trial(warehouse, ledger);
    }

    private static String brief(LoadstarException failure) {
        return failure.getMessage()
                .lines()
                .filter(line -> !line.isBlank())
                .limit(2)
                .map(String::strip)
                .collect(Collectors.joining(" "));
    }
}
