package dev.loadstar.sources.xml;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.json.JsonInput;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An XML file as the table that JSON of the same shape would be. */
public final class XmlTable {
    private static final int MOST_NAMED = 10;

    private XmlTable() {}

    /** The other files of the source are opened only if this one lacks the element that is a row. */
    public static RawTable of(DataFile file, SourceSpec spec, Collection<DataFile> all) {
        RowElements elements = new RowElements(Shape.survey(file, spec));
        List<Shape> rows = rows(file, spec, elements, all);
        JsonInput lines = new JsonInput(
                file.name(),
                () -> new JsonLines(() -> XmlCursor.open(file, spec), elements.root(), rows),
                file::unreadable,
                true,
                TypedCell::text,
                false,
                true);
        JsonTable table = new JsonTable(lines, ofValues(spec)).withDeclared();
        rows.stream()
                .flatMap(row ->
                        row.andBelow().skip(1).filter(inner -> inner.name.equals(row.name) && inner.hasMembers()))
                .findFirst()
                .ifPresent(inner -> table.warn(file.name() + " has " + Values.show(inner.name.getLocalPart())
                        + " elements inside its rows, which are fields and no rows. To read those, give another source `unnest: "
                        + elements.nameOf(inner) + "`."));
        return table;
    }

    /** The values of {@code unnest} that are likely to give a table, outermost first, and what each shares with others. */
    public static Map<String, ListedTable.Nesting> likelyRows(DataFile file, SourceSpec spec) {
        RowElements elements = new RowElements(Shape.survey(file, spec));
        Map<String, ListedTable.Nesting> rows = new LinkedHashMap<>();
        elements.likely().forEach(row -> rows.putIfAbsent(elements.nameOf(row), elements.nesting(row)));
        return rows;
    }

    private static List<Shape> rows(DataFile file, SourceSpec spec, RowElements elements, Collection<DataFile> all) {
        Optional<String> unnest = spec.options().unnest();
        List<Shape> rows = unnest.map(elements::named)
                .orElseGet(() -> elements.obvious().stream().toList());
        if (!rows.isEmpty()
                || elements.root().children.isEmpty()
                || unnest.filter(name -> isInAnother(name, file, spec, all)).isPresent()) {
            return rows;
        }
        List<Shape> likely = elements.likely().isEmpty()
                ? elements.root().andBelow().filter(Shape::hasMembers).toList()
                : elements.likely();
        List<String> names =
                likely.stream().limit(MOST_NAMED).map(elements::nameOf).toList();
        throw Fault.MODEL.failure(unnest.map(name -> "`unnest`: " + file.name() + " has no element " + Values.show(name)
                        + ". " + Names.suggest(name, names))
                .orElse(file.name() + " does not show which element is a row. Give source '" + spec.name()
                        + "' its name, as in `unnest: " + names.get(0) + "`. Likely ones: " + String.join(", ", names)
                        + "."));
    }

    private static boolean isInAnother(String unnest, DataFile file, SourceSpec spec, Collection<DataFile> all) {
        return all.stream()
                .filter(other -> other.format() == FileFormat.XML && !other.equals(file))
                .anyMatch(other -> !new RowElements(Shape.survey(other, spec))
                        .named(unnest)
                        .isEmpty());
    }

    /** Without the options that describe the XML, and not the JSON that is made of it. */
    private static SourceSpec ofValues(SourceSpec spec) {
        ReadOptions options = new ReadOptions(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                spec.options().nulls(),
                spec.options().decimalMark(),
                Optional.empty(),
                Optional.empty(),
                spec.options().layout());
        return new SourceSpec(
                spec.name(), spec.origin(), options, spec.declared(), spec.hidesColumns(), spec.rejectsBadValues());
    }
}
