package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.ExclusionStore;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.state.ParkedEntry;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.model.Word;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Removes the columns that a source has come to exclude from the rejects and the stored errors. */
final class ExcludedColumns {
    /** The start of the message about a row of the wrong width. Any of its cells may be an excluded one. */
    private static final Pattern WHOLE_ROW = Pattern.compile("[\\d,]+ fields? where the header has \\d+(?=: )");

    private static final String HIDDEN = "(not shown, as the source excludes columns)";

    private final State state;
    private final Model model;
    private final Staging staging;
    private final boolean unpivots;

    /** The source, and the queries that read it, however indirectly. */
    private final Set<String> reached;

    /** The columns that leave staging now. */
    private final List<String> leaving;

    /** Finds any name or spelling that an excluded column may have in a log. */
    private final Pattern mention;

    private final Set<String> looseNames;
    private final Map<String, InputModel> inputs = new HashMap<>();

    /** By query, the columns that it gives now. None are known of a transform that this run does not stage. */
    private final Map<String, List<String>> given = new HashMap<>();

    /** Whether the model used one of them when the source was last staged, so that a key may be made of it. */
    private final boolean wasUsed;

    /** Commits, so that the values are gone however the build ends. */
    static void clearLogs(Session session, State state, SourceScanner scanner, List<Staging> sources) {
        ExclusionStore logs = new ExclusionStore(session);
        Map<String, Set<String>> cleared = logs.cleared();
        for (Staging staging : sources) {
            Set<String> excluded =
                    Set.copyOf(Lists.map(scanner.of(staging).model().excluded(), Word::text));
            Set<String> before = cleared.getOrDefault(staging.name(), Set.of());
            if (!before.containsAll(excluded)) {
                new ExcludedColumns(session, state, scanner, sources, staging, excluded).clear(logs);
            }
            if (!before.equals(excluded)) {
                logs.save(staging.name(), excluded);
                session.commit();
            }
        }
    }

    private ExcludedColumns(
            Session session,
            State state,
            SourceScanner scanner,
            List<Staging> sources,
            Staging staging,
            Set<String> excluded) {
        this.state = state;
        this.staging = staging;
        model = scanner.model();
        model.sources()
                .forEach(source -> given.put(
                        source.name().text(),
                        Lists.map(source.columns(), column -> column.name().text())));
        sources.stream()
                .filter(source -> source.transform().isPresent())
                .forEach(transform -> given.put(transform.name(), Lists.map(transform.columns(), Column::name)));
        reached = scanner.withReaders(staging.name());
        unpivots = scanner.of(staging)
                .model()
                .spec()
                .flatMap(spec -> spec.options().layout().rows().unpivot())
                .isPresent();
        leaving = Optional.ofNullable(state.shapes().get(staging.table().name())).stream()
                .flatMap(old -> Staging.dataColumns(old).stream())
                .map(Column::name)
                .filter(column -> !staging.table().columnNames().contains(column))
                .toList();
        Set<String> names = Stream.of(excluded, leaving, unstaged(scanner.of(staging)))
                .flatMap(Collection::stream)
                .collect(Collectors.toSet());
        mention = Pattern.compile(names.stream()
                .filter(name -> !name.isEmpty())
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?iu)(?<![\\p{L}\\p{N}])(?:", ")(?![\\p{L}\\p{N}])")));
        looseNames = names.stream().map(Names::loose).collect(Collectors.toSet());
        StagedSchema schema =
                new StateStore(session).stagedSchemas(state.relations()).get(staging.name());
        wasUsed = schema == null ? !leaving.isEmpty() : !Collections.disjoint(schema.used(), leaving);
        model.factsAndBridges().forEach(fact -> inputs.put(TableNames.of(fact), fact.input()));
        for (DimensionModel dimension : model.dimensions()) {
            if (dimension.members() instanceof DimensionModel.Sourced sourced) {
                inputs.put(TableNames.dimension(dimension.name().text()), sourced.input());
            }
        }
    }

    /** The fields that fill no column: the excluded ones as each file spells them, and all that is nested in them. */
    private static List<String> unstaged(ScannedSource source) {
        List<String> names = new ArrayList<>();
        source.fields().forEach((unit, fields) -> {
            Set<Integer> staged = Optional.ofNullable(source.mappings().get(unit)).stream()
                    .flatMap(mapped -> mapped.columns().stream())
                    .flatMap(mapping -> mapping.field().stream())
                    .collect(Collectors.toSet());
            IntStream.range(0, fields.size())
                    .filter(field -> !staged.contains(field))
                    .forEach(field -> names.add(fields.get(field).name()));
        });
        return names;
    }

    private void clear(ExclusionStore logs) {
        Set<String> files =
                state.batchesOf(staging.name()).stream().map(StagedBatch::name).collect(Collectors.toSet());
        Map<String, Predicate<String>> hidden = new HashMap<>();
        logs.listed()
                .forEach((table, listed) -> hiddenIn(table, !Collections.disjoint(listed, files))
                        .ifPresent(columns -> hidden.put(table, columns)));
        logs.rewrite(hidden.keySet(), entry -> edit(entry, Objects.requireNonNull(hidden.get(entry.table()))));
        // Once a value is staged, any message may quote it, and under any name.
        logs.replaceErrors(
                error -> !leaving.isEmpty()
                        || isNamedIn(error)
                        || WHOLE_ROW.matcher(error).find(),
                "The message is not kept: it may have quoted a column that source '" + staging.name()
                        + "' has since excluded.");
    }

    /** The columns to hide in a table's entries. Empty if it has nothing of the source. */
    private Optional<Predicate<String>> hiddenIn(String table, boolean namesItsFiles) {
        Optional<InputModel> input = Optional.ofNullable(inputs.get(table));
        Optional<String> from = input.flatMap(InputModel::from)
                .map(Word::text)
                .or(() -> model.sourceNames().stream()
                        .filter(source -> TableNames.staging(source).equals(table))
                        .findFirst());
        if (from.isEmpty() || from.get().equals(staging.name()) || (namesItsFiles && input.isPresent())) {
            return Optional.of(this::isExcluded);
        }
        if (reached.contains(from.get())) {
            // A query may have passed the column on under another name, which it can no longer give.
            Set<String> kept = Set.copyOf(Lists.map(Maps.get(given, from.get()), Names::loose));
            return Optional.of(column -> !kept.contains(Names.loose(column)));
        }
        // A row's entry holds no joined column, but the entry of a group or a parked key may.
        return input.filter(rows -> rows.joins().stream()
                        .anyMatch(join -> reached.contains(join.from().text())))
                .map(any -> column -> false);
    }

    private Optional<ExclusionStore.Entry> edit(ExclusionStore.Entry entry, Predicate<String> isHidden) {
        if (!entry.hasFile()) {
            return Optional.of(entry).filter(this::isFreeOfThem);
        }
        Map<String, Object> values = new LinkedHashMap<>();
        // Cells in an array have no names.
        if (entry.values().startsWith("{")) {
            values.putAll(Json.readObject(entry.values()));
            values.keySet().removeIf(isHidden);
            // An unpivoted row has its column's name as a value.
            if (unpivots
                    && values.values().stream().anyMatch(value -> value instanceof String name && isExcluded(name))) {
                values.clear();
            }
        }
        String detail = entry.reason().equals("bad_value") ? detail(entry.detail()) : entry.detail();
        return Optional.of(new ExclusionStore.Entry(entry.table(), entry.reason(), true, detail, Json.write(values)));
    }

    /**
     * Whether the entry of a parked key or a group can stay. Its values are computed, so it goes if they may come from an
     * excluded column; the next load lists again those that still apply.
     */
    private boolean isFreeOfThem(ExclusionStore.Entry entry) {
        if (!entry.reason().equals(ParkedEntry.REASON)) {
            return leaving.isEmpty() && !isNamedIn(entry.values());
        }
        Object role = Json.readObject(entry.values()).get("role");
        return !wasUsed
                && inputs.containsKey(entry.table())
                && state.publishedOf(entry.table())
                        .filter(published ->
                                published.unknown().getOrDefault(String.valueOf(role), 0L) > 0 || leaving.isEmpty())
                        .isPresent();
    }

    private String detail(String detail) {
        Matcher row = WHOLE_ROW.matcher(detail);
        if (row.lookingAt()) {
            return row.group() + " " + HIDDEN;
        }
        boolean safe = detail.endsWith(HIDDEN) || (detail.startsWith("column ") && !isNamedIn(detail));
        return safe ? detail : "a bad value " + HIDDEN;
    }

    private boolean isExcluded(String column) {
        return looseNames.contains(Names.loose(column))
                || (column.contains(".") && isExcluded(column.substring(0, column.lastIndexOf('.'))));
    }

    private boolean isNamedIn(String text) {
        return mention.matcher(text).find();
    }
}
