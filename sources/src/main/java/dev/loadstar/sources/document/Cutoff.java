package dev.loadstar.sources.document;

import dev.loadstar.sources.typing.FetchedRead;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.WatermarkBound;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A watermark's bound, on a field of the documents. A server leaves out only the documents that it can tell are before
 * it, so one whose mark is missing or of another kind is always read.
 *
 * @param path the keys from the document down to the mark
 */
public record Cutoff(List<String> path, WatermarkBound since) {
    /** A key that no server takes for a path, an operator, a pattern or a place in an array. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}_@][\\p{L}\\p{N}_@ -]*");

    /** Empty if a server cannot be trusted to compare the values as staging does. */
    static Optional<Cutoff> of(WatermarkBound since, List<Field> fields, SourceSpec spec) {
        Mapping mark = since.mark();
        if (!FetchedRead.serverCanFilter(spec, mark)) {
            return Optional.empty();
        }
        Field field = fields.get(mark.field().orElseThrow());
        boolean inArrays = field.holdsArrays()
                || fields.stream()
                        .anyMatch(
                                other -> other.holdsArrays() && field.parents().contains(other.name()));
        return pathOf(field).filter(path -> !inArrays).map(path -> new Cutoff(path, since));
    }

    /** A field's keys, if they are all plain. */
    static Optional<List<String>> pathOf(Field field) {
        List<String> path = new ArrayList<>();
        int start = 0;
        for (String parent : field.parents()) {
            path.add(parent.substring(start));
            start = parent.length() + 1;
        }
        path.add(field.name().substring(start));
        return Optional.of(path).filter(keys -> keys.stream().allMatch(PLAIN_KEY.asMatchPredicate()));
    }

    /** The path as servers write it. */
    public String dotted() {
        return String.join(".", path);
    }

    boolean isSameAs(Cutoff other) {
        return path.equals(other.path) && since.value().equals(other.since.value());
    }
}
