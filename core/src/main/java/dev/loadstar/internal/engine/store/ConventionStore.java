package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.fingerprint.StoredNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How each staged unit of a source was read, by its content and then by column. It commits with the rows. */
public record ConventionStore(Session session, String source) {
    public Map<String, Map<String, Convention.Use>> read() {
        Map<String, Map<String, Convention.Use>> all = new HashMap<>();
        for (Row row : ControlTable.CONVENTIONS.select(
                session, Sql.of("where source = {}", session.literal(source, Type.TEXT)))) {
            Map<String, Convention.Use> uses = new HashMap<>();
            Json.readObject(row.text(2)).forEach((column, stored) -> uses.put(column, use((List<?>) stored)));
            all.put(row.text(0).substring(key("").length()), uses);
        }
        return all;
    }

    private static Convention.Use use(List<?> stored) {
        return new Convention.Use(
                StoredNames.parse((String) stored.get(0), Convention.values(), StoredNames::of),
                (Boolean) stored.get(1));
    }

    /** Writes what differs. */
    public void replace(
            Map<String, Map<String, Convention.Use>> before, Map<String, Map<String, Convention.Use>> after) {
        before.forEach((content, uses) -> {
            if (!uses.equals(after.get(content))) {
                ControlTable.CONVENTIONS.delete(session, "unit", key(content));
            }
        });
        after.forEach((content, uses) -> {
            if (!uses.equals(before.get(content))) {
                Map<String, Object> columns = new TreeMap<>();
                uses.forEach(
                        (column, use) -> columns.put(column, List.of(StoredNames.of(use.convention()), use.proved())));
                ControlTable.CONVENTIONS.insert(session, key(content), source, Json.write(columns));
            }
        });
    }

    private String key(String content) {
        return source + " " + content;
    }
}
