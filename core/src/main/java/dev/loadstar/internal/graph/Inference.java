package dev.loadstar.internal.graph;

import dev.loadstar.internal.model.Missing;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Set;

/**
 * A role with {@code missing: infer}.
 *
 * @param lookups all the roles of its table
 */
public record Inference(Table table, List<Lookup> lookups, Lookup role) {
    static List<Inference> of(Table table, List<Lookup> lookups) {
        return lookups.stream()
                .filter(role -> role.missing() == Missing.INFER)
                .map(role -> new Inference(table, lookups, role))
                .toList();
    }

    public static String target(Lookup lookup) {
        return lookup.dimension().table().name();
    }

    boolean provides(Lookup lookup) {
        return target(role).equals(target(lookup));
    }

    /** The roles that decide which members it infers: those that reject rows, and those that make its groups. */
    public List<Lookup> needs() {
        return lookups.stream()
                .filter(other -> groupsBy(other)
                        || (other.missing() == Missing.REJECT && other.followsGrouping() == role.followsGrouping()))
                .toList();
    }

    /** Whether it has the groups to infer from, once these dimensions are loaded. */
    boolean canRunAfter(Set<String> loaded) {
        return lookups.stream().filter(this::groupsBy).map(Inference::target).allMatch(loaded::contains);
    }

    /** Whether the load of a table would look a role up before this has inferred the members that it finds. */
    boolean comesTooLateFor(Table user, Lookup lookup) {
        return provides(lookup)
                && lookup.missing() != Missing.INFER
                && (!user.equals(table) || lookup.missing() == Missing.REJECT || groupsBy(lookup));
    }

    private boolean groupsBy(Lookup other) {
        return role.followsGrouping() && !other.followsGrouping();
    }
}
