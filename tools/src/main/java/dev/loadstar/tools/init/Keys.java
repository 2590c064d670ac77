package dev.loadstar.tools.init;

import java.util.List;
import java.util.Optional;

/** Finds a table's primary key. Uniqueness alone is often an accident, so a name or a declaration must propose it. */
final class Keys {
    private static final int MOST_PARTS_TRIED = 6;

    private Keys() {}

    static List<Attribute> of(Dataset table, List<Link> links, Evidence evidence, Notes notes) {
        List<String> names = table.feed().listed.key();
        List<Attribute> declared =
                names.stream().flatMap(name -> table.column(name).stream()).toList();
        if (!declared.isEmpty() && declared.size() == names.size()) {
            if (evidence.isKey(table, declared)) {
                return declared;
            }
            notes.warn(
                    table.feed().notes,
                    table.feed().name + " declares the key " + String.join(", ", names)
                            + ", but it has repeats or NULLs, so it is not claimed.");
        }
        Optional<Attribute> single = table.identifier()
                .filter(table::isUnique)
                .filter(column -> table.owns(column)
                        || (Words.isIdentifier(column.name())
                                && links.stream()
                                        .noneMatch(link -> link.from().equals(table)
                                                && link.column().equals(column))))
                .or(() -> links.stream()
                        .filter(link -> link.to().equals(table))
                        .map(Link::key)
                        .filter(table::isUnique)
                        .findFirst());
        if (single.isPresent()) {
            return List.of(single.get());
        }
        List<Attribute> parts = table.columns().stream()
                .filter(column ->
                        column.canBeKey() && (Words.isIdentifier(column.name()) || isLineNumber(table, column)))
                .limit(MOST_PARTS_TRIED)
                .toList();
        for (Attribute line :
                parts.stream().filter(column -> isLineNumber(table, column)).toList()) {
            for (Attribute parent : parts) {
                if (!parent.equals(line) && evidence.isKey(table, List.of(parent, line))) {
                    return List.of(parent, line);
                }
            }
        }
        return List.of();
    }

    private static boolean isLineNumber(Dataset table, Attribute column) {
        return table.owns(column)
                || Words.stem(column.name()).matches("(?:.*_)?(?:line|seq|sequence|sequential|position)");
    }
}
