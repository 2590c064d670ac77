package dev.loadstar.internal.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.state.Published;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/** One table's counts while a build runs. They start from its published state. */
final class TableCounts {
    private final Plan.Outcome outcome;

    // The table as it is.
    private long rows;
    private long highestKey;
    private long shifts;
    private long orphans;
    private final Map<String, Long> revisions = new TreeMap<>();
    private final Map<String, Long> unknown = new LinkedHashMap<>();
    private final Map<String, Published.LookupState> seen = new LinkedHashMap<>();
    private final Map<String, Long> tallies = new TreeMap<>();
    private Published.LoadCounts intake = Published.LoadCounts.NONE;

    // This build's load.
    private long read;
    private long readAgain;
    private long inputSize;
    private long loaded;
    private long duplicates;
    private long rejected;
    private long merged;
    private boolean newOrphans;
    private final Map<String, Long> filtered = new LinkedHashMap<>();
    private final Set<Removal> removals = new HashSet<>();

    TableCounts(Plan.Outcome outcome) {
        this.outcome = outcome;
        outcome.rules().forEach(rule -> filtered.put(rule, 0L));
        outcome.before().ifPresent(before -> {
            rows = before.rows();
            highestKey = before.highestKey();
            shifts = before.stamp().shifts();
            revisions.putAll(before.stamp().revisions());
            seen.putAll(before.seen());
            orphans = before.orphans();
            unknown.putAll(before.unknown());
            intake = before.intake();
            tallies.putAll(before.tallies());
        });
    }

    void add(Count.Counter counter, Row row) {
        long count = row.number(0);
        switch (counter) {
            case READ_WHOLE -> {
                read = count;
                orphans = 0;
            }
            case READ_PART -> read = count;
            case READ_AGAIN -> readAgain = count;
            case INPUT_SIZE -> inputSize = count;
            case REJECTED -> rejected += count;
            case REJECTED_ORPHANS -> {
                rejected += count;
                addOrphans(count);
            }
            case PARKED_KEYS -> addOrphans(count);
            case SHIFTED -> shifts += Long.signum(count);
            case MEMBERS -> {
                loaded = count;
                duplicates += row.number(1) - count;
            }
            case GROUPS -> {
                loaded = count;
                merged += row.number(1) - count;
            }
        }
    }

    private void addOrphans(long count) {
        orphans += count;
        newOrphans |= count > 0;
    }

    void addAppended(long count) {
        boolean generated = table().kind() == Table.Kind.DIMENSION;
        read += generated ? count : 0;
        loaded = generated ? loaded + count : count;
    }

    void addRemoved(Removal removal, long count) {
        if (removal instanceof Removal.Filtered byRule) {
            filtered.put(byRule.rule(), count);
        } else if (removal instanceof Removal.Duplicate) {
            duplicates = count;
        }
        removals.add(removal);
    }

    /** A member that comes back under its old key is a shift, since the highest key does not show it. */
    void addInferred(long members, boolean newKeys) {
        highestKey += newKeys ? members : 0;
        shifts += newKeys ? 0 : Long.signum(members);
    }

    /** Adds the result of a {@link Count.Size}, with the same for the rows that were removed if it is of those added. */
    void addSize(Row size, List<String> roles, Optional<List<Row>> removed) {
        if (size.number(2) > 0) {
            throw Fault.DATA.failure(table().name() + ": a key has no member in " + Counts.of(size.number(2), "row")
                    + ". A dimension was changed outside loadstar. Build with --rebuild.");
        }
        Optional<Published> before = outcome.before().filter(any -> removed.isPresent());
        IntToLongFunction change = column -> size.number(column)
                - removed.orElse(List.of()).stream()
                        .mapToLong(row -> row.number(column))
                        .sum();
        rows = before.map(Published::rows).orElse(0L) + change.applyAsLong(0);
        highestKey = Math.max(highestKey, size.number(1));
        unknown.clear();
        for (int i = 0; i < roles.size(); i++) {
            unknown.put(
                    roles.get(i),
                    before.map(Published::unknown).orElse(Map.of()).getOrDefault(roles.get(i), 0L)
                            + change.applyAsLong(i + 3));
        }
    }

    void tally(String name, Optional<Long> number) {
        number.ifPresentOrElse(value -> tallies.put(name, value), () -> tallies.remove(name));
    }

    /** Its state for a table whose roles use some of its columns. Its loads watch those from now on. */
    Published.LookupState watch(List<String> columns, long run) {
        columns.forEach(column -> revisions.putIfAbsent(column, run));
        return stamp().of(columns);
    }

    void watchOnly(List<String> columns) {
        revisions.keySet().retainAll(columns);
    }

    /** Adds the result of a {@link Count.Revisions}. */
    void revise(List<String> columns, Row changed, long run) {
        for (int i = 0; i < columns.size(); i++) {
            if (changed.number(i) > 0) {
                revisions.put(columns.get(i), run);
            }
        }
    }

    void agreeWith(Map<String, Published.LookupState> dimensions) {
        seen.clear();
        seen.putAll(dimensions);
    }

    /** Ends a load: fails unless every row that was read has been counted. */
    void requireBalance() {
        if (unaccounted() != 0) {
            throw Fault.DATA.failure(
                    table().name() + ": the rows do not add up: " + Json.write(entry().counts())
                            + ".\nIf its staging table was changed outside loadstar, build with --refresh, which reads again what differs.");
        }
        // If the dropped rows may all be old ones, they say nothing of this delivery, and are a share of the whole
        // input.
        long dropped =
                rejected + filtered.values().stream().mapToLong(Long::longValue).sum();
        intake = new Published.LoadCounts(
                dropped > readAgain ? read : Math.max(read, inputSize), new LinkedHashMap<>(filtered), rejected);
    }

    /** The rows that were read, and that no count has yet. */
    long unaccounted() {
        return read - loaded - entry().filteredInAll() - duplicates - rejected - merged;
    }

    boolean hasRemoved(Removal removal) {
        return removals.contains(removal);
    }

    boolean hasDropped() {
        return entry().filteredInAll() + rejected > 0;
    }

    boolean hasUnknown(String role) {
        return unknown.getOrDefault(role, 0L) > 0;
    }

    boolean hasNewOrphans() {
        return newOrphans;
    }

    Table table() {
        return outcome.table();
    }

    Published.LookupState stamp() {
        return new Published.LookupState(highestKey, shifts, new TreeMap<>(revisions));
    }

    Published published() {
        return new Published(outcome.basis(), rows, stamp(), orphans, unknown, seen, intake, tallies);
    }

    Ledger.Loaded entry() {
        return new Ledger.Loaded(
                table().name(),
                rows,
                read,
                loaded,
                Collections.unmodifiableMap(filtered),
                duplicates,
                rejected,
                merged,
                Collections.unmodifiableMap(unknown));
    }
}
