package dev.loadstar.internal.run;

import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.state.Published;
import dev.loadstar.ledger.Ledger;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One table's counts while a build runs. */
final class TableCounts {
    final Plan.Outcome outcome;
    final Map<String, Long> filtered = new LinkedHashMap<>();
    final Map<String, Long> unknown = new LinkedHashMap<>();
    long rows;
    long highestKey;
    long shifts;
    final Map<String, Published.Stamp> seen = new LinkedHashMap<>();
    long orphans;

    /** Whether this build found any, since {@link #orphans} also has those of earlier loads. */
    boolean metOrphans;

    long read;
    long loaded;
    long duplicates;
    long rejected;
    long merged;
    Published.Intake intake = Published.Intake.NONE;
    final Set<Removal> removals = new HashSet<>();

    TableCounts(Plan.Outcome outcome) {
        this.outcome = outcome;

        outcome.rules().forEach(rule -> filtered.put(rule, 0L));
        outcome.before().ifPresent(before -> {
            rows = before.rows();
            highestKey = before.highestKey();
            shifts = before.stamp().shifts();
            seen.putAll(before.seen());
            orphans = before.orphans();
            unknown.putAll(before.unknown());
            intake = before.intake();
        });
    }

    /** The rows that were read, and that no count has yet. */
    long unaccounted() {
        return read - loaded - entry().filteredInAll() - duplicates - rejected - merged;
    }

    Ledger.Loaded entry() {
        return new Ledger.Loaded(
                outcome.table().name(),
                rows,
                read,
                loaded,
                Collections.unmodifiableMap(filtered),
                duplicates,
                rejected,
                merged,
                Collections.unmodifiableMap(unknown));
    }

    Published.Stamp stamp() {
        return new Published.Stamp(highestKey, shifts);
    }

    /** Whether one of its dimensions has since shifted a version, or gained a member that an orphan may be waiting for. */
    boolean isBehind(TableCounts dimension) {
        Published.Stamp last = seen.get(dimension.outcome.table().name());
        return last == null
                || last.shifts() != dimension.shifts
                || (orphans > 0 && last.highestKey() != dimension.highestKey);
    }

    Published published() {
        return new Published(outcome.basis(), rows, stamp(), orphans, unknown, seen, intake);
    }

    void addOrphans(long rows) {
        orphans += rows;
        metOrphans |= rows > 0;
    }
}
