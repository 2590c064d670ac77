package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.tools.init.words.Words;
import java.util.List;
import java.util.Optional;

/** Finds a table's primary key. Uniqueness alone is often an accident, so a name or a declaration must propose it. */
final class KeyFinder {
    private static final int MOST_PARTS_TRIED = 6;

    private KeyFinder() {}

    static List<StagedColumn> of(StagedTable table, List<Link> links, DataProbe probe, Notes notes) {
        List<String> names = table.source().listed.key();
        List<StagedColumn> declared =
                names.stream().flatMap(name -> table.column(name).stream()).toList();
        if (!declared.isEmpty() && declared.size() == names.size()) {
            if (probe.isKey(table, declared)) {
                return declared;
            }
            notes.warn(
                    table.source().notes,
                    table.source().name + " declares the key " + String.join(", ", names)
                            + ", but it has repeats or NULLs, so it is not claimed.");
        }
        Optional<StagedColumn> single = table.identifier()
                .filter(table::isUnique)
                .filter(column -> table.owns(column)
                        || (NameHints.isIdentifier(column.name())
                                && links.stream()
                                        .noneMatch(link -> link.from().equals(table)
                                                && link.columns().contains(column))));
        if (single.isPresent()) {
            return List.of(single.get());
        }
        for (Link link : links) {
            if (link.to().equals(table)
                    && (link.isComposite() || table.isUnique(link.keys().get(0)))) {
                return link.keys();
            }
        }
        List<StagedColumn> parts = table.columns().stream()
                .filter(column ->
                        column.canBeKey() && (NameHints.isIdentifier(column.name()) || isLineNumber(table, column)))
                .limit(MOST_PARTS_TRIED)
                .toList();
        for (StagedColumn line : Lists.filter(parts, column -> isLineNumber(table, column))) {
            for (StagedColumn parent : parts) {
                if (!parent.equals(line) && probe.isKey(table, List.of(parent, line))) {
                    return List.of(parent, line);
                }
            }
        }
        return List.of();
    }

    private static boolean isLineNumber(StagedTable table, StagedColumn column) {
        return table.owns(column)
                || Words.of(NameHints.stem(column.name())).matches("(?:.*_)?(?:line|seq|sequence|sequential|position)");
    }
}
