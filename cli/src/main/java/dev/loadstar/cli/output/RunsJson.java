package dev.loadstar.cli.output;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.state.PastRuns;
import dev.loadstar.state.RunHistory.Run;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code runs --json} prints. */
public final class RunsJson {
    private RunsJson() {}

    public static Map<String, @Nullable Object> of(Run run, List<String> failing) {
        Map<String, @Nullable Object> object = Json.object(
                "run", run.number(),
                "status", run.status(),
                "started_at", run.started().toInstant(ZoneOffset.UTC).toString(),
                "seconds", run.seconds().orElse(null),
                "read", run.seconds().isPresent() ? run.read() : null,
                "rows", run.starRows().orElse(null));
        if (!failing.isEmpty()) {
            object.put("failing_checks", failing);
        }
        return object;
    }

    public static Map<String, @Nullable Object> of(PastRuns.Detail detail) {
        Map<String, Object> tables = new LinkedHashMap<>();
        detail.tables().forEach(entry -> tables.put(entry.table(), entry.counts()));
        Map<String, @Nullable Object> object = of(detail.run(), detail.failing());
        object.put(
                "steps",
                Lists.map(
                        detail.steps(),
                        step -> Json.object(
                                "name", step.step(),
                                "seconds", BigDecimal.valueOf(step.took().toMillis(), 3))));
        object.put("tables", tables);
        object.put("error", detail.error().map(Secrets::mask).orElse(null));
        return object;
    }
}
