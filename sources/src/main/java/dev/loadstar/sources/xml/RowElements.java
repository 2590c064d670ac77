package dev.loadstar.sources.xml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.ListedTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the elements that {@code unnest} means, and those that it might. */
record RowElements(Shape root) {
    /**
     * Those whose path ends with a name, such as {@code Line} or {@code Order/Line}, in its exact spelling if there are any.
     * One that is inside another is a field of that.
     */
    List<Shape> named(String unnest) {
        List<Shape> exact = ending(unnest, step -> step);
        List<Shape> all = exact.isEmpty() ? ending(unnest, Names::loose) : exact;
        // A root is often named as its rows are.
        Set<Shape> rows = all.size() > 1 ? Set.copyOf(Lists.filter(all, shape -> shape != root)) : Set.copyOf(all);
        return Lists.filter(all, shape -> rows.contains(shape) && shape.above().noneMatch(rows::contains));
    }

    private List<Shape> ending(String unnest, UnaryOperator<String> spelling) {
        String wanted = spelled(unnest.replaceAll("[^/:]*:", ""), spelling);
        return root.andBelow()
                .filter(shape -> unnest.startsWith("/")
                        ? spelled(shape.path(), spelling).equals(wanted)
                        : spelled(shape.path(), spelling).endsWith("/" + wanted))
                .toList();
    }

    private static String spelled(String path, UnaryOperator<String> spelling) {
        return Stream.of(path.split("/", -1)).map(spelling).collect(Collectors.joining("/"));
    }

    /** The root's children, if they are of one kind and are no wrapper around the rows. */
    Optional<Shape> obvious() {
        return root.children.values().stream()
                .findFirst()
                .filter(child -> root.children.size() == 1)
                .filter(child -> child.repeats
                        || (child.andBelow().noneMatch(below -> below.repeats)
                                && child.members().count() > 1));
    }

    /** The elements that look like the rows of a table, outermost first. */
    List<Shape> likely() {
        List<Shape> repeated = root.andBelow().filter(shape -> shape.repeats).toList();
        List<Shape> records = Lists.filter(repeated, Shape::hasMembers);
        return !records.isEmpty() ? records : obvious().map(List::of).orElse(repeated);
    }

    /** The shortest value of {@code unnest} that means only this one. */
    String nameOf(Shape shape) {
        String path = shape.path();
        for (int slash = path.lastIndexOf('/'); slash > 0; slash = path.lastIndexOf('/', slash - 1)) {
            if (named(path.substring(slash + 1)).equals(List.of(shape))) {
                return path.substring(slash + 1);
            }
        }
        return path;
    }

    /** The columns that one of the likely rows has from the elements around it, and those that hold other likely rows. */
    ListedTable.Nesting nesting(Shape row) {
        Set<String> own = JsonLines.flatNames(row, "").map(Names::loose).collect(Collectors.toSet());
        return new ListedTable.Nesting(
                row.above()
                        .flatMap(outer -> JsonLines.flatNames(outer, outer.name.getLocalPart() + "_"))
                        .filter(name -> !own.contains(Names.loose(name)))
                        .toList(),
                recordLists(row, "").toList());
    }

    private static Stream<String> recordLists(Shape shape, String prefix) {
        return shape.children.values().stream()
                .filter(Shape::hasMembers)
                .flatMap(child ->
                        child.repeats ? Stream.of(prefix + child.key) : recordLists(child, prefix + child.key + "_"));
    }
}
