package dev.loadstar.tools.init;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
        table.source().columns.put(column.reference(), DraftSource.Declared.as(Type.TEXT));
        return true;
    }

    private static Type declared(StagedTable table, StagedColumn column) {
        return table.source()
                .columns
                .getOrDefault(column.reference(), DraftSource.Declared.as(Type.TEXT))
                .type();
    }

    List<Link> find() {
        List<Link> links = new ArrayList<>();
        for (StagedTable from : tables) {
            from.columns().forEach(column -> best(from, column).ifPresent(links::add));
        }
        return links;
    }

    private Optional<Link> best(StagedTable from, StagedColumn column) {
        List<String> refusals = new ArrayList<>();
        for (Proposal proposal : proposals(from, column)) {
            StagedTable to = proposal.to();
            StagedColumn key = proposal.key();
            boolean expected = proposal.reason().compareTo(Reason.NAMED) <= 0;
            if (!column.type().equals(key.type()) || (!expected && !refusals.isEmpty())) {
                continue;
            }
            DataProbe.Overlap overlap = probe.overlap(from, column, to, key);
            String refusal = from.label(column) + " is not taken as a reference to " + to.label(key) + ": ";
            if (!matchesEnough(overlap, column, proposal)) {
                if (expected) {
                    refusals.add(refusal + "only " + overlap.rows() + " of its " + Counts.of(column.present(), "row")
                            + " match.");
                }
            } else if (probe.identifies(to, key)) {
                return Optional.of(new Link(from, column, to, key, key.distinct() == key.present()));
            } else if (expected) {
                refusals.add(refusal + "that has " + Counts.of(key.present() - key.distinct(), "repeat")
                        + ", and rows that share a key differ. For a dimension, say with `latest` which row wins.");
            }
        }
        refusals.stream().limit(1).forEach(refusal -> notes.warn(from.source().notes, refusal));
        return Optional.empty();
    }

    private boolean matchesEnough(DataProbe.Overlap overlap, StagedColumn column, Proposal proposal) {
        double share = proposal.reason().share;
        if (proposal.reason() != Reason.VALUES) {
            return overlap.rows() >= share * column.present() || overlap.values() >= share * column.distinct();
        }
        // Any small integers lie within any key that counts from 1, so there containment shows nothing.
        return overlap.rows() >= share * column.present()
                && (column.isText()
                        ? overlap.values() > 1
                        : overlap.values() >= Math.max(ENOUGH_INTEGERS, share * column.distinct())
                                && probe.isSparse(proposal.to(), proposal.key()));
    }

    private List<Proposal> proposals(StagedTable from, StagedColumn column) {
        List<Proposal> proposals = new ArrayList<>();
        for (StagedTable to : tables) {
            if (to.equals(from) || !column.canBeKey()) {
                continue;
            }
            for (ListedTable.ForeignKey declared : from.source().listed.references()) {
                if (declared.table().equalsIgnoreCase(to.source().listed.name())
                        && from.column(declared.column()).equals(Optional.of(column))) {
                    to.column(declared.key())
                            .or(to::identifier)
                            .ifPresent(key -> proposals.add(new Proposal(to, key, Reason.DECLARED)));
                }
            }
            Optional<StagedColumn> identifier = to.identifier();
            identifier.ifPresent(key ->
                    reason(from, column, to, key).ifPresent(reason -> proposals.add(new Proposal(to, key, reason))));
            // A second key, such as a product's SKU beside its id.
            to.columns().stream()
                    .filter(key -> key.isText() && to.isUnique(key) && !identifier.equals(Optional.of(key)))
                    .filter(key -> column.name().equals(to.subject() + "_" + key.name())
                            || (key.name().matches("sku|email|" + to.subject() + "_.+")
                                    && column.name().equals(key.name())))
                    .filter(key ->
                            NameHints.isIdentifier(key.name()) || key.name().endsWith("email"))
                    .filter(key -> !from.isUnique(column))
                    .forEach(key -> proposals.add(new Proposal(to, key, Reason.SYNONYM)));
        }
        proposals.sort(Comparator.comparing(Proposal::reason)
                .thenComparing(proposal ->
                        !NameHints.stem(column.name()).equals(proposal.to().subject()))
                .thenComparingLong(proposal -> proposal.to().rows()));
        return proposals;
    }

    private static Optional<Reason> reason(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key) {
        String name = column.name();
        String stem = NameHints.stem(name);
        if (column.present() == 0) {
            return Optional.empty();
        }
        if (NameHints.endsWith(stem, to.subject())
                && !key.name().equals("row_id")
                && !from.subject().equals(to.subject())
                && !stem.equals(from.subject())) {
            return Optional.of(Reason.NAMED);
        }
        if (from.owns(column) && from.identifier().equals(Optional.of(column))) {
            return Optional.empty();
        }
        boolean distinctive = !key.name().matches("id|row_id|code|key|uuid|name|number|no")
                && (key.isText() || NameHints.isIdentifier(key.name()));
        if (distinctive
                && NameHints.endsWith(name, key.name())
                && (to.owns(key) || !from.isUnique(column) || from.rows() < to.rows())) {
            return Optional.of(Reason.NAMED);
        }
        if (NameHints.isIdentifier(name) && NameHints.areSynonyms(stem, to.subject())) {
            return Optional.of(Reason.SYNONYM);
        }
        boolean isOwnKey = from.identifier().equals(Optional.of(column));
        return !isOwnKey && (column.isText() || NameHints.isIdentifier(name))
                ? Optional.of(Reason.VALUES)
                : Optional.empty();
    }
}
