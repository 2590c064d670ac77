package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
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
public record StagedSchemas(State state, ZoneId timezone, LocalDate day, Supplier<String> backend) {
    StagedSchema of(ScannedSource source) {
        Map<String, List<Field>> fields = new LinkedHashMap<>();
        Set<List<Field>> seen = new HashSet<>();
        source.fields().forEach((unit, columns) -> {
            if (seen.add(columns)) {
                fields.put(unit, columns);
            }
        });
        return new StagedSchema(definition(source.model()), fields, used(source), dayOf(source.model()));
    }

    /** The source as it was staged, with no units to read. */
    ScannedSource asStaged(SourceModel model, SourceSpec spec, Map<String, StagedSchema> stored) {
        StagedSchema schema = stored.get(spec.name());
        if (schema == null || state.stagingOf(spec.name()).isEmpty()) {
            throw stageFirst(spec.name(), "has not been staged in this warehouse");
        }
        if (!schema.definition().equals(definition(model))) {
            throw stageFirst(spec.name(), "has changed in the model since it was staged");
        }
        if (!schema.day().equals(dayOf(model))) {
            throw stageFirst(
                    spec.name(),
                    "was last staged as the snapshot of " + schema.day().orElseThrow() + ", and this build is as of "
                            + day + "; both need the same --as-of");
        }
        return new ScannedSource(
                model,
                Optional.empty(),
                List.of(),
                List.of(),
                schema.fields(),
                new ReaderOptions(spec, timezone),
                Map.of(),
                SourceChanges.none());
    }

    /** Unlike a file's, a database's column is read less strictly while the model does not use it. */
    static void requireUsedColumns(ScannedSource source, StagedSchema schema) {
        Origin origin = source.spec().origin();
        List<String> fresh = Lists.filter(used(source), column -> !schema.used().contains(column));
        if (!fresh.isEmpty() && !(origin instanceof Origin.Local || origin instanceof Origin.Remote)) {
            throw stageFirst(source.name(), "was staged before the model used " + String.join(", ", fresh));
        }
    }

    private static List<String> used(ScannedSource source) {
        return source.allMappings().stream()
                .filter(Mapping::used)
                .map(mapping -> mapping.column().name())
                .distinct()
                .sorted()
                .toList();
    }

    private Optional<LocalDate> dayOf(SourceModel model) {
        return Optional.of(day).filter(any -> model.incremental().kind() == Incremental.Kind.SNAPSHOTS);
    }

    /** Line numbers are left out, so that an edit elsewhere in the file changes nothing. */
    private String definition(SourceModel model) {
        return Fingerprint.of(Definitions.source(
                model,
                model.table().flatMap(table -> table.of().apply(backend.get())),
                new ReaderOptions(model.spec().orElseThrow(), timezone).text()));
    }

    public static LoadstarException stageFirst(String source, String problem) {
        return Fault.MODEL.failure("Source '" + source + "' " + problem + ". Run `loadstar stage PROJECT " + source
                + "` first, or let the build read it.");
    }
}
