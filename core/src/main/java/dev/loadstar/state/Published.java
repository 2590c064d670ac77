package dev.loadstar.state;

import java.util.Map;
import java.util.Set;

/**
 * A table as the last good build left it. It commits with the star.
 *
 * @param basis what it was made from
 * @param highestKey the last surrogate key that was minted
 * @param orphans how many keys are parked or rows rejected for want of a member, and would move if one arrived
 * @param unknown by role, the rows on the unknown member
 */
public record Published(
        Basis basis, long rows, long highestKey, long orphans, Map<String, Long> unknown, Intake intake) {
    /** The rows that its last load read, and those of them that it dropped: by rule, and rejected. */
    public record Intake(long read, Map<String, Long> filtered, long rejected) {
        public static final Intake NONE = new Intake(0, Map.of(), 0);
    }

    /**
     * What a table is made from. While this stays the same, there is nothing to load.
     *
     * @param definition the fingerprint of what decides its rows; for staging, of where they come from
     * @param key for a dimension, the fingerprint of the expressions that give its natural key
     * @param checks the fingerprint of the checks that it passed
     * @param batches the batches that it consumed
     * @param units for staging, the content's fingerprint by unit
     */
    public record Basis(String definition, String key, String checks, Set<Long> batches, Map<String, String> units) {}
}
