package dev.loadstar.internal.state;

import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.spi.source.Field;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a source was when it was last staged: enough to resolve the model without it. It commits with the rows.
 *
 * @param definition the fingerprint of all that the model said about how to stage it
 * @param fields its columns, by the first unit that had each list of them
 * @param used the staged columns that were read as ones that the model uses
 * @param day for snapshots, the day that it was staged as
 */
public record StagedSchema(
        String definition, Map<String, List<Field>> fields, List<String> used, Optional<LocalDate> day) {
    /** By source. A warehouse that is new, or from an earlier release, has none. */
    public static Map<String, StagedSchema> readAll(Session session, State state) {
        Map<String, StagedSchema> all = new HashMap<>();
        if (state.relations().contains(ControlTable.RECEIPTS.name())) {
            for (Row row : ControlTable.RECEIPTS.read(session, "source")) {
                all.put(
                        row.text(0),
                        new StagedSchema(
                                row.text(1),
                                StateJson.fieldsByUnit(row.text(2)),
                                StateJson.statements(row.text(3)),
                                Optional.ofNullable((LocalDate) row.values().get(4))));
            }
        }
        return all;
    }

    public static void forget(Session session, String source) {
        ControlTable.RECEIPTS.delete(session, "source", source);
    }

    public void save(Session session, String source) {
        forget(session, source);
        ControlTable.RECEIPTS.insert(
                session,
                source,
                definition,
                StateJson.writeFieldsByUnit(fields),
                StateJson.writeStatements(used),
                day.orElse(null));
    }
}
