package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Makes a source's {@link StagedSchema}, and judges whether an earlier one can stand in for the source. */
record StagedSchemas(State state, ZoneId timezone, LocalDate day, Supplier<String> backend) {
    StagedSchema of(SourceModel model, ScannedSource source) {
        Map<String, List<Field>> fields = new LinkedHashMap<>();
        Set<List<Field>> seen = new HashSet<>();
        source.fields().forEach((unit, columns) -> {
            if (seen.add(columns)) {
                fields.put(unit, columns);
            }
        });
        return new StagedSchema(definition(model), fields, used(source), dayOf(model));
    }

    /** The source as it was staged, with no units to read. */
    ScannedSource recall(SourceModel model, SourceSpec spec, Map<String, StagedSchema> stored) {
        StagedSchema receipt = stored.get(spec.name());
        if (receipt == null || state.existing(TableNames.staging(spec.name())).isEmpty()) {
            throw refusal(spec, "has not been staged in this warehouse");
        }
        if (!receipt.definition().equals(definition(model))) {
            throw refusal(spec, "has changed in the model since it was staged");
        }
        if (!receipt.day().equals(dayOf(model))) {
            throw refusal(
                    spec,
                    "was last staged as the snapshot of " + receipt.day().orElseThrow() + ", and this build is as of "
                            + day + "; both need the same --as-of");
        }
        return new ScannedSource(
                spec,
                Optional.empty(),
                List.of(),
                List.of(),
                receipt.fields(),
                new ReaderOptions(spec, timezone),
                Map.of(),
                Delivery.none());
    }

    /** Unlike a file's, a database's column is read less strictly while the model does not use it. */
    static void requireUsedColumns(ScannedSource source, StagedSchema receipt) {
        Origin origin = source.spec().origin();
        List<String> fresh = used(source).stream()
                .filter(column -> !receipt.used().contains(column))
                .toList();
        if (!fresh.isEmpty() && !(origin instanceof Origin.Local || origin instanceof Origin.Remote)) {
            throw refusal(source.spec(), "was staged before the model used " + String.join(", ", fresh));
        }
    }

    private static List<String> used(ScannedSource source) {
        return source.mappings().values().stream()
                .flatMap(mapped -> mapped.columns().stream())
                .filter(Mapping::used)
                .map(mapping -> mapping.column().name())
                .distinct()
                .sorted()
                .toList();
    }

    private Optional<LocalDate> dayOf(SourceModel model) {
        return Optional.of(day).filter(any -> model.incremental().kind() == Incremental.Kind.SNAPSHOTS);
    }

    /** Words count without their places, so that an edit elsewhere in the file changes nothing. */
    private String definition(SourceModel model) {
        return Fingerprint.of(Definitions.source(
                model,
                model.table().flatMap(table -> table.of().apply(backend.get())),
                new ReaderOptions(model.spec().orElseThrow(), timezone).text()));
    }

    private static LoadstarException refusal(SourceSpec spec, String problem) {
        return new LoadstarException(
                Fault.MODEL,
                "Source '" + spec.name() + "' " + problem + ". Run `loadstar stage PROJECT " + spec.name()
                        + "` first, or let the build read it.");
    }
}
