package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.Missing;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A role with {@code missing: infer}, and the node that has it. */
public record Inference(Node node, Lookup role) {
    static List<Inference> of(Node node) {
        return node.lookups().stream()
                .filter(role -> role.missing() == Missing.INFER)
                .map(role -> new Inference(node, role))
                .toList();
    }

    public boolean isOf(Node other) {
        return node.tableName().equals(other.tableName());
    }

    public static String target(Lookup lookup) {
        return lookup.dimension().tableName();
    }

    boolean provides(Lookup lookup) {
        return target(role).equals(target(lookup));
    }

    /** The roles that decide which members it infers: those that reject rows, make its groups, or give it columns. */
    public List<Lookup> needs() {
        List<Lookup> all = node.lookups();
        List<Lookup> deciding = Lists.filter(
                all,
                other -> groupsBy(other)
                        || (other.missing() == Missing.REJECT && other.followsGrouping() == role.followsGrouping()));
        return Lookup.withEarlier(all, Lists.concat(deciding, role.earlier(all)));
    }

    /** Whether it has the keys and the groups to infer from, once these dimensions are loaded. */
    boolean canRunAfter(Set<String> loaded) {
        return Stream.concat(node.lookups().stream().filter(this::groupsBy), role.earlier(node.lookups()).stream())
                .map(Inference::target)
                .allMatch(loaded::contains);
    }

    /** Whether a node's lookup could find this inference's members, and would run first unless they are inferred ahead. */
    boolean comesTooLateFor(Node user, Lookup lookup) {
        return provides(lookup)
                && lookup.missing() != Missing.INFER
                && (!isOf(user) || lookup.missing() == Missing.REJECT || groupsBy(lookup));
    }

    private boolean groupsBy(Lookup other) {
        return role.followsGrouping() && !other.followsGrouping();
    }
}
