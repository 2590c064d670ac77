package dev.loadstar.cli.output;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.profile.Profile;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The object that {@code profile --json} prints. */
public final class ProfileJson {
    private ProfileJson() {}

    public static Map<String, @Nullable Object> of(Profile profile) {
        Map<String, Object> sources = new LinkedHashMap<>();
        for (Profile.SourceProfile source : profile.sources()) {
            Map<String, Object> columns = new LinkedHashMap<>();
            source.columns().forEach(column -> columns.put(column.name(), column(column)));
            sources.put(
                    source.name(), Json.object("rows", source.rows(), "unique", source.unique(), "columns", columns));
        }
        return Json.object("sources", sources, "claims", Lists.map(profile.claims(), ProfileJson::claim));
    }

    private static Object column(Profile.ColumnProfile column) {
        return Json.object(
                "type", column.type().toString(),
                "could_be", column.couldBe().map(Type::toString).orElse(null),
                "nulls", column.nulls(),
                "distinct", column.distinct(),
                "min", value(column.least()),
                "max", value(column.greatest()));
    }

    private static Object claim(Verdict verdict) {
        List<List<@Nullable Object>> examples = new ArrayList<>();
        for (List<@Nullable Object> row : verdict.examples()) {
            List<@Nullable Object> values = new ArrayList<>();
            row.forEach(cell -> values.add(value(cell)));
            examples.add(values);
        }
        return Json.object(
                "table", verdict.table(),
                "kind", verdict.kind().name().toLowerCase(Locale.ROOT),
                "claim", verdict.claim(),
                "holds", verdict.rows() == 0,
                "rows", verdict.rows(),
                "examples", Json.object("columns", verdict.columns(), "rows", examples));
    }

    private static @Nullable Object value(@Nullable Object value) {
        return value == null || value instanceof Number || value instanceof Boolean ? value : Values.format(value);
    }
}
