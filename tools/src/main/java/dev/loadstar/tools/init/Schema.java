package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.tools.init.words.NameKinds;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The staged tables with their keys and references, and the part that each table plays. */
final class Schema {
    /** A link table. Its weights sum to 1 for each member of the first side. */
    record Bridge(StagedTable table, List<Link> sides, Optional<StagedColumn> weight) {}

    private final DataProbe probe;
    private final List<Link> links;
    private final List<Link> loops;
    private final Map<StagedTable, List<StagedColumn>> keys = new HashMap<>();
    private final Map<StagedTable, Bridge> bridges = new LinkedHashMap<>();

    Schema(List<StagedTable> tables, DataProbe probe, Notes notes) {
        this.probe = probe;
        List<Link> found = new LinkFinder(tables, probe, notes).find();
        links = new ArrayList<>(Lists.filter(found, link -> !link.from().equals(link.to())));
        loops = Lists.filter(found, link -> link.from().equals(link.to()) && link.joinable());
        for (StagedTable table : tables) {
            keys.put(table, KeyFinder.of(table, found, probe, notes));
            table.source().key = Lists.map(keyOf(table), StagedColumn::reference);
        }
        links.replaceAll(link -> isExtension(link) ? link.reversed() : link);
        tables.forEach(table -> bridge(table).ifPresent(bridge -> bridges.put(table, bridge)));
        bridges.replaceAll((table, bridge) -> usedSideFirst(bridge));
    }

    List<StagedColumn> keyOf(StagedTable table) {
        return keys.getOrDefault(table, List.of());
    }

    /** Its references to other tables. */
    List<Link> linksFrom(StagedTable table) {
        return Lists.filter(links, link -> link.from().equals(table));
    }

    List<Link> linksTo(StagedTable table) {
        return Lists.filter(links, link -> link.to().equals(table));
    }

    /** Its reference to itself. Of several, the one that is named like a superior. */
    Optional<Link> parentOf(StagedTable table) {
        return loops.stream()
                .filter(link -> link.from().equals(table))
                .min(Comparator.comparing(link -> !NameKinds.isSuperior(link.role(), table.subject())));
    }

    Collection<Bridge> bridges() {
        return bridges.values();
    }

    /** Whether a hierarchy or a bridge starts from it, which needs it as a dimension and not as another's columns. */
    boolean standsAlone(StagedTable table) {
        return parentOf(table).isPresent()
                || linksTo(table).stream().anyMatch(link -> bridges.containsKey(link.from()));
    }

    boolean isFact(StagedTable table) {
        if (bridges.containsKey(table)) {
            return false;
        }
        if (linksTo(table).isEmpty()) {
            return !isList(table);
        }
        // Without a fact on either side, nothing could be asked through a bridge.
        return isHeader(table)
                || (!isUsed(table)
                        && bridges().stream()
                                .anyMatch(bridge -> bridge.sides().get(0).to().equals(table)));
    }

    /** A table with a key that only names and describes things. It becomes a dimension although no fact uses it. */
    boolean isList(StagedTable table) {
        return !links.isEmpty()
                && keyOf(table).size() == 1
                && (linksFrom(table).isEmpty() || !NameHints.isEvent(table.subject()))
                && linksFrom(table).stream()
                        .allMatch(link -> NameKinds.isDescriptive(link.to().subject()))
                && onlyDescribes(table);
    }

    /** An event that others refer to, as an invoice's lines do. It is a fact as well as a dimension. */
    boolean isHeader(StagedTable table) {
        List<Link> referrers = linksTo(table);
        if (referrers.isEmpty()) {
            return false;
        }
        boolean refers = !linksFrom(table).isEmpty();
        String thing = NameKinds.thing(table.subject());
        boolean hasLines = referrers.stream().anyMatch(link -> isLineOf(link.from(), thing));
        boolean isLine = linksFrom(table).stream()
                .anyMatch(link -> NameHints.isEvent(link.to().subject())
                        && isLineOf(table, NameKinds.thing(link.to().subject())));
        if (NameHints.isEvent(table.subject()) || hasLines || isLine) {
            return refers
                    || contents(table).stream().anyMatch(column -> column.type().hasDate());
        }
        // What is measured of a pair, as a supplier's stock of a part is.
        boolean measuresPairs = keyOf(table).size() > 1
                && (references(table).containsAll(keyOf(table))
                        || keyOf(table).stream()
                                .allMatch(part -> NameHints.isIdentifier(part.name()) && !table.owns(part)))
                && contents(table).stream().anyMatch(StagedColumn::isMeasure);
        return measuresPairs
                || (refers
                        && table.column(thing + "_date")
                                .or(() -> table.column("date"))
                                .isPresent());
    }

    /** Whether facts go on through it to what it refers to: a header, or a table that only pairs things, as stock pairs a film and a store. */
    boolean leadsOn(StagedTable table) {
        List<Link> onward = linksFrom(table);
        return isHeader(table)
                || (onward.size() > 1
                        && contents(table).isEmpty()
                        && onward.stream()
                                .allMatch(link -> link.to().rows() > 1
                                        && !NameKinds.isDescriptive(link.to().subject()))
                        && references(table).stream().allMatch(column -> column.present() == table.rows()));
    }

    private static boolean isLineOf(StagedTable table, String thing) {
        return Names.loose(table.subject()).matches(Names.loose(thing) + "(?:line|item|detail).*");
    }

    /** The columns that refer to other tables. */
    List<StagedColumn> references(StagedTable table) {
        return Lists.flatMap(linksFrom(table), Link::columns);
    }

    /** What the table has to say, besides its key, its references and its housekeeping. */
    private List<StagedColumn> contents(StagedTable table) {
        List<StagedColumn> structure = Lists.concat(
                keyOf(table),
                references(table),
                parentOf(table).map(Link::columns).orElse(List.of()));
        return Lists.filter(
                table.columns(),
                column -> !structure.contains(column) && !NameKinds.isHousekeeping(table.plainName(column)));
    }

    /** Whether the link's table only says more of the rows that it refers to, one to one. It is then their lookup, and no fact. */
    private boolean isExtension(Link link) {
        StagedTable table = link.from();
        return link.joinable()
                && !link.isComposite()
                && table.isUnique(link.columns().get(0))
                && link.columns().get(0).equals(table.columns().get(0))
                && linksFrom(table).size() == 1
                && linksTo(table).isEmpty()
                && linksTo(link.to()).size() > 1
                && !NameHints.isEvent(table.subject())
                && !isHeader(link.to())
                && onlyDescribes(table);
    }

    private boolean onlyDescribes(StagedTable table) {
        return contents(table).stream()
                .noneMatch(column -> column.isMeasure() || column.type().hasDate());
    }

    private Optional<Bridge> bridge(StagedTable table) {
        List<Link> sides = linksFrom(table);
        if (sides.size() != 2
                || !linksTo(table).isEmpty()
                || parentOf(table).isPresent()
                || sides.stream()
                        .anyMatch(side -> side.to().rows() < 2
                                || isLineOf(table, NameKinds.thing(side.to().subject())))) {
            return Optional.empty();
        }
        boolean named = isNamedForBoth(table, sides);
        boolean unique = probe.isKey(table, references(table));
        List<StagedColumn> rest =
                Lists.filter(contents(table), column -> !(named && NameKinds.isCreation(column.name())));
        Optional<StagedColumn> weight = rest.stream()
                .filter(column -> unique && column.isMeasure() && NameKinds.isShare(column.name()))
                .filter(column -> probe.rowsWith(table, column, ">=", 0) == table.rows())
                .findFirst();
        boolean onlyLinks = rest.equals(weight.stream().toList())
                && keyOf(table).stream()
                        .allMatch(part ->
                                references(table).contains(part) || keyOf(table).size() == 1);
        // Pairs that repeat, or that have a number of their own, may be events.
        boolean numbered = !references(table).containsAll(keyOf(table));
        return onlyLinks && (named || (unique && !numbered && !NameHints.isEvent(table.subject())))
                ? Optional.of(new Bridge(table, sides, weight))
                : Optional.empty();
    }

    /** Whether the name is that of both sides and says no more, as {@code film_actor} does. */
    private static boolean isNamedForBoth(StagedTable table, List<Link> sides) {
        String rest = Names.loose(table.subject());
        for (Link side : sides) {
            rest = rest.replaceFirst(Names.loose(NameKinds.thing(side.to().subject())) + "(?:header|e?s)?", "+");
        }
        return rest.matches("\\+(?:to|has|x|2)?\\+(?:link|map|mapping|xref|rel|bridge|assignment)?");
    }

    /** Where the table's name has that of a side, or -1. */
    private static int mention(StagedTable table, Link side) {
        return Names.loose(table.subject())
                .indexOf(Names.loose(NameKinds.thing(side.to().subject())));
    }

    private Bridge usedSideFirst(Bridge bridge) {
        List<Link> sides = bridge.sides().stream()
                .sorted(Comparator.comparing((Link side) -> !isUsed(side.to()))
                        .thenComparing(side -> mention(bridge.table(), side) != 0))
                .toList();
        return new Bridge(bridge.table(), sides, bridge.weight());
    }

    private boolean isUsed(StagedTable table) {
        return isHeader(table) || linksTo(table).stream().anyMatch(link -> !bridges.containsKey(link.from()));
    }
}
