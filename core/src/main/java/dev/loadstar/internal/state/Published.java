package dev.loadstar.internal.state;

import dev.loadstar.internal.base.Maps;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table as the last good build left it. It commits with the star.
 *
 * @param basis what it was made from
 * @param orphans how many keys are parked or rows rejected for want of a member, and would move if one arrived
 * @param unknown by role, the rows on the unknown member
 * @param seen its dimensions as they were when it was last looked up in them
 * @param tallies numbers that are kept up to date from what changes, so that no build has to count them anew
 */
public record Published(
        Basis basis,
        long rows,
        LookupState stamp,
        long orphans,
        Map<String, Long> unknown,
        Map<String, LookupState> seen,
        LoadCounts intake,
        Map<String, Long> tallies) {

    /**
     * Whether one of its dimensions has since shifted a version, changed a column that a role uses, or gained a member that
     * an orphan may be waiting for.
     */
    public boolean isBehind(String dimension, LookupState now) {
        return hasMissedMoves(dimension, now)
                || (orphans > 0 && Maps.get(seen, dimension).highestKey() != now.highestKey());
    }

    /** The same, leaving new keys aside. */
    public boolean hasMissedMoves(String dimension, LookupState now) {
        LookupState last = seen.get(dimension);
        return last == null
                || last.shifts() != now.shifts()
                || !now.revisions().entrySet().containsAll(last.revisions().entrySet());
    }

    /** Whether only the build's time or terms differ; those are recorded even when nothing is loaded. */
    public boolean hasRowsOf(Published earlier) {
        return equals(new Published(
                basis.asOf().map(earlier.basis::asOf).orElse(earlier.basis).on(basis.terms()),
                earlier.rows,
                earlier.stamp,
                earlier.orphans,
                earlier.unknown,
                earlier.seen,
                earlier.intake,
                tallies));
    }

    public long highestKey() {
        return stamp.highestKey();
    }

    /**
     * While this stays the same, every lookup in the dimension gives the same answer.
     *
     * @param highestKey the last surrogate key that was given out
     * @param shifts how many builds have changed the time that a version is in force, or removed a member or brought one back
     * @param revisions for each column that roles are looked up through, the last run in which a row's value may have changed
     */
    public record LookupState(long highestKey, long shifts, Map<String, Long> revisions) {
        public static final LookupState NONE = new LookupState(0, 0, Map.of());

        /** As a table sees it whose roles use only these columns. */
        public LookupState of(Collection<String> columns) {
            Map<String, Long> used = new TreeMap<>(revisions);
            used.keySet().retainAll(columns);
            return new LookupState(highestKey, shifts, used);
        }
    }

    /** The rows that its last load read, and those of them that it dropped: by rule, and rejected. */
    public record LoadCounts(long read, Map<String, Long> filtered, long rejected) {
        public static final LoadCounts NONE = new LoadCounts(0, Map.of(), 0);
    }

    /**
     * What a table is made from. While its definition and its batches stay the same, there is nothing to load.
     *
     * @param definition the fingerprint of what decides its rows; for staging, of where they come from
     * @param key for a dimension, the fingerprint of the expressions that give its natural key
     * @param checks the fingerprint of the checks that it passed
     * @param batches the batches that it consumed
     * @param joined those of them that it consumed through a join
     * @param units for staging, the fingerprint of each unit's content
     * @param tracked for a dimension, the fingerprint of each column whose history it keeps
     * @param formulas for a dimension, the expression of each column, so that an edit can be told from a change
     * @param asOf for a history that is dated by its builds, the last build's time
     * @param terms for a dimension with surrogate keys; empty if an earlier release built it
     */
    public record Basis(
            String definition,
            String key,
            String checks,
            Set<Long> batches,
            Set<Long> joined,
            Map<String, String> units,
            Map<String, String> tracked,
            Map<String, String> formulas,
            Optional<LocalDateTime> asOf,
            Optional<HistoryRules> terms) {
        public boolean hasHistory() {
            return !tracked.isEmpty() || asOf.isPresent();
        }

        public Basis on(Optional<HistoryRules> others) {
            return new Basis(definition, key, checks, batches, joined, units, tracked, formulas, asOf, others);
        }

        public Basis asOf(LocalDateTime moment) {
            return new Basis(
                    definition, key, checks, batches, joined, units, tracked, formulas, Optional.of(moment), terms);
        }
    }

    /**
     * What decided which rows became a dimension's members and versions.
     *
     * @param rules the expression of each
     * @param latest under history, the expression that dated the rows
     * @param followsJoins whether its history may hold joined values that its sources no longer give
     * @param upstream for a history that reads transforms
     */
    public record HistoryRules(
            List<String> rules, Optional<String> latest, boolean followsJoins, Optional<Upstream> upstream) {}

    /**
     * What a table's input was made from, so that an edit of a transform can be told from a change of its sources.
     *
     * @param wordings the fingerprints of the transforms' queries
     * @param batches those of the sources behind them
     */
    public record Upstream(Set<String> wordings, Set<Long> batches) {}
}
