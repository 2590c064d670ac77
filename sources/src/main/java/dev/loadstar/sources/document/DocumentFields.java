package dev.loadstar.sources.document;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.spi.source.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns of a source of documents, of which one read may show only some. */
final class DocumentFields {
    /** The order of new columns, which must not depend on the order in which the server sends documents. */
    private static final Comparator<Field> ORDER = Comparator.comparing(
                    (Field field) -> !field.name().equals(DocumentStore.ID))
            .thenComparing(Field::name, Names.CODE_POINT_ORDER)
            .thenComparing(field -> field.parents().toString());

    /** What tells a field from another that flattens to the same name. */
    record Identity(String name, List<String> parents) {
        static Identity of(Field field) {
            return new Identity(field.name(), field.parents());
        }
    }

    private DocumentFields() {}

    /** Where each of a table's fields is. */
    static Map<Identity, Integer> positions(JsonTable table) {
        Map<Identity, Integer> positions = new LinkedHashMap<>();
        table.fields().forEach(field -> positions.put(Identity.of(field), positions.size()));
        return positions;
    }

    /**
     * The earlier fields, and then the new ones.
     *
     * @param keepsTypes whether a field keeps its earlier type for as long as that holds its values
     */
    static List<Field> merge(List<Field> earlier, JsonTable table, boolean keepsTypes) {
        List<Field> found = table.fields();
        Map<Identity, Integer> unmatched = positions(table);
        List<Optional<Integer>> matches =
                Lists.map(earlier, field -> Optional.ofNullable(unmatched.remove(Identity.of(field))));
        Set<String> objects =
                earlier.stream().flatMap(field -> field.parents().stream()).collect(Collectors.toSet());
        List<Field> added = unmatched.values().stream()
                .map(found::get)
                // An object that is NULL or empty throughout this read is still an object.
                .filter(field -> field.type().isPresent() || !objects.contains(field.name()))
                .sorted(ORDER)
                .toList();
        Set<String> addedNames =
                added.stream().map(field -> Names.loose(field.name())).collect(Collectors.toSet());
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < earlier.size(); i++) {
            Field old = earlier.get(i);
            Optional<Integer> match = matches.get(i);
            if (match.isPresent()) {
                Field now = found.get(match.get());
                boolean keeps = now.type().isEmpty()
                        || (keepsTypes
                                && old.type()
                                        .filter(type -> table.fits(match.get(), type))
                                        .isPresent());
                fields.add(
                        (keeps ? old : now).nested(now.parents(), now.holdsArrays() || (keeps && old.holdsArrays())));
            } else if (!addedNames.contains(Names.loose(old.name()))) {
                // A field that now has another spelling is dropped, or the model's name could match the empty one.
                fields.add(old);
            }
        }
        fields.addAll(added);
        return fields;
    }

    /** The table's fields that would add a column, or change one. Those that are {@code typed} by the model keep their type. */
    static List<Field> changes(List<Field> earlier, JsonTable table, List<String> typed) {
        Set<String> settled = typed.stream().map(Names::loose).collect(Collectors.toSet());
        Set<Identity> known = earlier.stream().map(Identity::of).collect(Collectors.toSet());
        return merge(earlier, table, true).stream()
                .filter(field -> !earlier.contains(field))
                .filter(field -> !known.contains(Identity.of(field)) || !settled.contains(Names.loose(field.name())))
                .toList();
    }
}
