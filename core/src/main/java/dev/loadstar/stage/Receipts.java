package dev.loadstar.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.model.Incremental;
import dev.loadstar.model.SourceModel;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.star.Definitions;
import dev.loadstar.star.Staging;
import dev.loadstar.state.Receipt;
import dev.loadstar.state.State;
import dev.loadstar.text.Fingerprint;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Makes a source's {@link Receipt}, and judges whether an earlier one can stand in for the source. */
record Receipts(State state, ZoneId timezone, LocalDate day, Supplier<String> backend) {
    Receipt of(SourceModel model, Surveyed source) {
        Map<String, List<Field>> fields = new LinkedHashMap<>();
        Set<List<Field>> seen = new HashSet<>();
        source.fields().forEach((unit, columns) -> {
            if (seen.add(columns)) {
                fields.put(unit, columns);
            }
        });
        return new Receipt(definition(model), fields, used(source), dayOf(model));
    }

    /** The source as it was staged, with no units to read. */
    Surveyed recall(SourceModel model, SourceSpec spec, Map<String, Receipt> stored) {
        Receipt receipt = stored.get(spec.name());
        if (receipt == null || state.existing(Staging.tableOf(spec.name())).isEmpty()) {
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
        return new Surveyed(
                spec,
                Optional.empty(),
                List.of(),
                List.of(),
                receipt.fields(),
                new Reading(spec, timezone),
                Map.of(),
                Delivery.none());
    }

    /** Unlike a file's, a database's column is read less strictly while the model does not use it. */
    static void requireUsedColumns(Surveyed source, Receipt receipt) {
        Origin origin = source.spec().origin();
        List<String> fresh = used(source).stream()
                .filter(column -> !receipt.used().contains(column))
                .toList();
        if (!fresh.isEmpty() && !(origin instanceof Origin.Local || origin instanceof Origin.Remote)) {
            throw refusal(source.spec(), "was staged before the model used " + String.join(", ", fresh));
        }
    }

    private static List<String> used(Surveyed source) {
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
                new Reading(model.spec().orElseThrow(), timezone).text()));
    }

    private static LoadstarException refusal(SourceSpec spec, String problem) {
        return new LoadstarException(
                Fault.MODEL,
                "Source '" + spec.name() + "' " + problem + ". Run `loadstar stage PROJECT " + spec.name()
                        + "` first, or let the build read it.");
    }
}
