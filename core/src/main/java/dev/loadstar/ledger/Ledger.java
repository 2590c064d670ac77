package dev.loadstar.ledger;

import dev.loadstar.internal.base.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The account of one build.
 *
 * @param warehouse where the star is, with no secret in it
 * @param tables staging, then dimensions, then facts
 */
public record Ledger(
        String backend,
        String warehouse,
        Duration took,
        List<Entry> tables,
        List<Timing> steps,
        List<String> warnings) {
    /** One table's account. {@code rows} is its size; the other counts are this build's work. */
    public sealed interface Entry {
        String table();

        long rows();

        long read();

        long rejected();

        /** The counts under their public names. */
        Map<String, Object> counts();
    }

    /** A source's staging table. */
    public record Staged(String table, long rows, long read, long rejected) implements Entry {
        @Override
        public Map<String, Object> counts() {
            return Json.object("rows", rows, "read", read, "rejected", rejected);
        }
    }

    /**
     * A dimension or a fact, for which {@code read = loaded + filtered + duplicates + rejected + merged}.
     *
     * @param rows its size, without the unknown member
     * @param filtered by rule, in order
     * @param unknown by role, the table's rows on the unknown member
     */
    public record Loaded(
            String table,
            long rows,
            long read,
            long loaded,
            Map<String, Long> filtered,
            long duplicates,
            long rejected,
            long merged,
            Map<String, Long> unknown)
            implements Entry {
        public long filteredInAll() {
            return filtered.values().stream().mapToLong(Long::longValue).sum();
        }

        @Override
        public Map<String, Object> counts() {
            return Json.object(
                    "rows", rows,
                    "read", read,
                    "loaded", loaded,
                    "filtered", filtered,
                    "duplicates", duplicates,
                    "rejected", rejected,
                    "merged", merged,
                    "unknown", unknown);
        }
    }

    /** How long a step took. */
    public record Timing(String step, Duration took) {}

    /** The name of the step that fills a table. */
    public static String stepOf(String table) {
        return "load " + table;
    }

    /** The entry of a table such as {@code fact_sale}. */
    public Entry table(String name) {
        return tables.stream()
                .filter(entry -> entry.table().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the ledger has no table " + name));
    }
}
