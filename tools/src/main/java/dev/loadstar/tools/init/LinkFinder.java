package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.tools.init.types.Declared;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the references between tables. Declarations and names propose them, and the values decide. */
final class LinkFinder {
    /** Why a column might refer to a key, the best reason first, and the share of its rows or values that must match. */
    private enum Reason {
        DECLARED(0.25),
        NAMED(0.25),
        SYNONYM(0.8),
        VALUES(0.8);

        private final double share;

        Reason(double share) {
            this.share = share;
        }
    }

    private record Proposal(StagedTable to, StagedColumn key, Reason reason) {}

    private static final int ENOUGH_INTEGERS = 10;

    private final List<StagedTable> tables;
    private final DataProbe probe;
    private final Notes notes;
    private final Map<StagedTable, Optional<StagedColumn>> identifiers = new HashMap<>();

    LinkFinder(List<StagedTable> tables, DataProbe probe, Notes notes) {
        this.tables = tables;
        this.probe = probe;
        this.notes = notes;
    }

    /** If one end of a likely reference is text, declares the other as text too, so that the two can be compared. */
    void alignTypes() {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (StagedTable from : tables) {
                for (StagedColumn column : from.columns()) {
                    for (Proposal proposal : proposals(from, column)) {
                        if (proposal.reason().compareTo(Reason.NAMED) <= 0) {
                            changed |= align(from, column, proposal.to(), proposal.key());
                            changed |= align(proposal.to(), proposal.key(), from, column);
                        }
                    }
                }
            }
        }
    }

    private boolean align(StagedTable table, StagedColumn column, StagedTable other, StagedColumn text) {
        if (!declared(table, column).equals(Type.INTEGER)
                || !declared(other, text).equals(Type.TEXT)
                || !probe.overlapAsText(table, column, other, text)) {
            return false;
        }
        table.source().columns.put(column.reference(), Declared.as(Type.TEXT));
        return true;
    }

    private static Type declared(StagedTable table, StagedColumn column) {
        return table.source()
                .columns
                .getOrDefault(column.reference(), Declared.as(Type.TEXT))
                .type();
    }

    List<Link> find() {
        List<Link> links = new ArrayList<>();
        CompositeLinks composites = new CompositeLinks(tables, probe);
        for (StagedTable from : tables) {
            List<Link> wide = composites.from(from);
            for (StagedColumn column : from.columns()) {
                // A part of a wider reference may still refer to a third table.
                List<Proposal> proposals = Lists.filter(
                        proposals(from, column),
                        proposal -> wide.stream()
                                .noneMatch(link -> link.to().equals(proposal.to())
                                        && link.columns().contains(column)));
                best(from, column, proposals).ifPresent(links::add);
            }
            links.addAll(wide);
        }
        return links;
    }

    private Optional<Link> best(StagedTable from, StagedColumn column, List<Proposal> proposals) {
        List<String> refusals = new ArrayList<>();
        for (Proposal proposal : proposals) {
            StagedTable to = proposal.to();
            StagedColumn key = proposal.key();
            boolean expected = proposal.reason().compareTo(Reason.NAMED) <= 0;
            if (!column.type().equals(key.type()) || (!expected && !refusals.isEmpty())) {
                continue;
            }
            DataProbe.Overlap overlap = probe.overlap(from, column, to, key);
            String refusal = from.label(column) + " is not taken as a reference to " + to.label(key) + ": ";
            if (!matchesEnough(overlap, from, column, proposal)) {
                if (expected) {
                    refusals.add(refusal + "only " + overlap.rows() + " of its " + Counts.of(column.present(), "row")
                            + " match.");
                }
            } else if (probe.identifies(to, key)) {
                if (!expected) {
                    from.source()
                            .notes
                            .add("Check: " + from.label(column) + " is taken as a reference to " + to.label(key)
                                    + ", although its name does not say so: " + Counts.of(overlap.rows(), "row")
                                    + " of " + column.present() + " match.");
                }
                return Optional.of(new Link(from, List.of(column), to, List.of(key), key.distinct() == key.present()));
            } else if (expected) {
                refusals.add(refusal + "that has " + Counts.of(key.present() - key.distinct(), "repeat")
                        + ", and rows that share a key differ. For a dimension, say with `latest` which row wins.");
            }
        }
        refusals.stream().limit(1).forEach(refusal -> notes.warn(from.source().notes, refusal));
        return Optional.empty();
    }

    private boolean matchesEnough(DataProbe.Overlap overlap, StagedTable from, StagedColumn column, Proposal proposal) {
        double share = proposal.reason().share;
        boolean mostRows = overlap.rows() >= share * column.present();
        if (proposal.reason() != Reason.VALUES) {
            // An extract of a table matches few of the references to it, but most of its own rows are hit.
            boolean extract = proposal.reason() != Reason.SYNONYM
                    && overlap.values() >= ENOUGH_INTEGERS
                    && overlap.values() * 2 >= proposal.key().distinct();
            return mostRows || extract || overlap.values() >= share * column.distinct();
        }
        if (!mostRows || overlap.values() < 2) {
            return false;
        }
        if (column.isText()) {
            return !isShortCodes(from, column);
        }
        // Any small integers lie within any key that counts from 1, so there containment shows nothing.
        return overlap.values() >= Math.max(ENOUGH_INTEGERS, share * column.distinct())
                && probe.nearMisses(from, column, proposal.to(), proposal.key()) * 4 < overlap.values();
    }

    /** Codes such as 01 or A are found in any list. */
    private boolean isShortCodes(StagedTable table, StagedColumn column) {
        List<Object> least = new ArrayList<>();
        probe.values(table, column, ENOUGH_INTEGERS, least::add);
        return least.stream().allMatch(value -> value.toString().matches("\\d{1,4}|."));
    }

    private Optional<StagedColumn> identifier(StagedTable table) {
        return identifiers.computeIfAbsent(table, StagedTable::identifier);
    }

    private List<Proposal> proposals(StagedTable from, StagedColumn column) {
        List<Proposal> proposals = new ArrayList<>();
        for (StagedTable to : tables) {
            if (!column.canBeKey() || column.present() == 0 || to.rows() == 0) {
                continue;
            }
            for (List<ListedTable.ForeignKey> declared : CompositeLinks.declared(from, to)) {
                if (declared.size() == 1
                        && from.column(declared.get(0).column()).equals(Optional.of(column))) {
                    to.column(declared.get(0).key())
                            .or(() -> identifier(to))
                            .filter(key -> !(to.equals(from) && key.equals(column)))
                            .ifPresent(key -> proposals.add(new Proposal(to, key, Reason.DECLARED)));
                }
            }
            Optional<StagedColumn> identifier = identifier(to);
            if (to.equals(from)) {
                identifier
                        .filter(key -> !key.equals(column)
                                && !NameKinds.isQuantity(from.plainName(column))
                                && NameKinds.isSuperior(NameHints.stem(from.plainName(column)), from.subject()))
                        .ifPresent(key -> proposals.add(new Proposal(to, key, Reason.NAMED)));
                continue;
            }
            identifier.ifPresent(key ->
                    reason(from, column, to, key).ifPresent(reason -> proposals.add(new Proposal(to, key, reason))));
            // A second key, such as a product's SKU beside its id.
            to.columns().stream()
                    .filter(key -> key.isText()
                            && to.isUnique(key)
                            && column.name().endsWith(key.name())
                            && !identifier.equals(Optional.of(key)))
                    .filter(key -> column.name().equals(to.subject() + "_" + key.name())
                            || (key.name().matches("sku|email|" + to.subject() + "_.+")
                                    && column.name().equals(key.name())))
                    .filter(key ->
                            NameHints.isIdentifier(key.name()) || key.name().endsWith("email"))
                    .filter(key -> !from.isUnique(column))
                    .forEach(key -> proposals.add(new Proposal(to, key, Reason.SYNONYM)));
        }
        proposals.sort(Comparator.comparing(Proposal::reason)
                .thenComparing(proposal -> !isNamedAfter(from.plainName(column), proposal.to()))
                .thenComparing(proposal -> !proposal.to().owns(proposal.key()))
                .thenComparingLong(proposal -> proposal.to().rows()));
        return proposals;
    }

    private static boolean isNamedAfter(String column, StagedTable table) {
        return Names.loose(NameHints.stem(column)).equals(Names.loose(NameKinds.thing(table.subject())));
    }

    private Optional<Reason> reason(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key) {
        String name = from.plainName(column);
        String stem = NameHints.stem(name);
        String keyName = to.plainName(key);
        boolean isOwnKey = identifier(from).equals(Optional.of(column));
        if (NameHints.endsWith(stem, NameKinds.thing(to.subject()))
                && (isNamedAfter(name, to) || !NameKinds.isQuantity(name))
                && !stem.endsWith("sub_" + to.subject())
                && !keyName.equals("row_id")
                && !from.subject().equals(to.subject())
                && !stem.equals(from.subject())) {
            return Optional.of(Reason.NAMED);
        }
        if (isOwnKey && from.owns(column) && (from.isUnique(column) || !to.owns(key))) {
            return Optional.empty();
        }
        if (NameHints.endsWith(name, keyName)
                && !keyName.matches("id|row_id|code|key|uuid|name|number|no")
                && (key.isText() || NameHints.isIdentifier(keyName))
                && !NameKinds.isQuantity(name)
                && (to.owns(key) || !from.isUnique(column) || from.rows() < to.rows())) {
            // Two tables may draw their keys from one series without referring to each other.
            return Optional.of(isOwnKey && !to.owns(key) ? Reason.SYNONYM : Reason.NAMED);
        }
        if (NameHints.areSynonyms(stem, to.subject()) && (NameHints.isIdentifier(name) || stem.endsWith("via"))) {
            return Optional.of(Reason.SYNONYM);
        }
        return !isOwnKey && (column.isText() || NameHints.isIdentifier(name))
                ? Optional.of(Reason.VALUES)
                : Optional.empty();
    }
}
