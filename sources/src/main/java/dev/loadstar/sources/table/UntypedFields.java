package dev.loadstar.sources.table;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Adds the columns that a model names but the data cannot show, because it has no value for them. */
public final class UntypedFields {
    private UntypedFields() {}

    /** The fields, followed by an untyped one for each name that they lack. */
    public static List<Field> add(List<Field> found, Stream<String> names) {
        List<Field> fields = new ArrayList<>(found);
        Set<String> known = new HashSet<>(Lists.map(found, field -> Names.loose(field.name())));
        names.filter(name -> known.add(Names.loose(name))).forEach(name -> fields.add(Field.untyped(name)));
        return fields;
    }

    /** The same for JSON: any name if there are no rows, and otherwise those inside an object that is always null. */
    public static List<Field> addNested(List<Field> found, Stream<String> names, boolean hasRows) {
        List<String> nullObjects = found.stream()
                .filter(field -> field.type().isEmpty())
                .map(field -> Names.snakeCase(field.name()) + "_")
                .toList();
        return add(
                found,
                names.filter(name -> !hasRows || nullObjects.stream().anyMatch(Names.snakeCase(name)::startsWith)));
    }
}
