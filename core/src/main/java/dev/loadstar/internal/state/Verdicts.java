package dev.loadstar.internal.state;

import java.util.List;
import java.util.Map;

/**
 * Which run last included each table, and which of its checks warned. It commits with the star. No build acts on it: it
 * lets readers tell a table that was found up to date from one that {@code --select} left out.
 */
public record Verdicts(Map<String, Verdict> tables) {
    public static final Verdicts NONE = new Verdicts(Map.of());

    /**
     * One table.
     *
     * @param run the last one that included it, whether or not there was anything to load
     * @param terms the fingerprint of what the model said about it, beyond its {@link Published.Basis}
     * @param failing its checks that only warn, and failed
     */
    public record Verdict(long run, String terms, List<String> failing) {}

    /** The checks that only warn and that one run found failing, each as table.check. */
    public List<String> failingAt(long run) {
        return tables.entrySet().stream()
                .filter(table -> table.getValue().run() == run)
                .flatMap(table -> table.getValue().failing().stream().map(check -> table.getKey() + "." + check))
                .toList();
    }
}
