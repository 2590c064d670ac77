package dev.loadstar.cli.output;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.ledger.Ledger;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The object that {@code build --json} prints. */
public final class LedgerJson {
    private LedgerJson() {}

    public static Map<String, Object> done(Ledger ledger) {
        return of("ok", ledger);
    }

    /** A failure from before the backend was known has null for it, and no tables. */
    public static Map<String, Object> failed(LoadstarException failure, Duration took) {
        Map<String, Object> object;
        if (failure instanceof BuildFailure build) {
            object = of("failed", build.ledger());
        } else {
            object = of("failed", new Ledger("", "", took, List.of(), List.of(), List.of()));
            object.put("backend", null);
            object.put("warehouse", null);
        }
        object.put("error", failure.getMessage());
        return object;
    }

    private static Map<String, Object> of(String status, Ledger ledger) {
        Map<String, Object> tables = new LinkedHashMap<>();
        ledger.tables().forEach(entry -> tables.put(entry.table(), entry.counts()));
        return Json.object(
                "status", status,
                "backend", ledger.backend(),
                "warehouse", Secrets.mask(ledger.warehouse()),
                "seconds", BigDecimal.valueOf(ledger.took().toMillis(), 3),
                "tables", tables,
                "warnings", Lists.map(ledger.warnings(), Secrets::mask));
    }
}
