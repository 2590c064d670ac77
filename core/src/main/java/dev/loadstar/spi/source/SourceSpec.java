package dev.loadstar.spi.source;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.layout.RowOptions;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the model says about where a source's rows are and how to read them, variables filled in.
 *
 * @param declared the names under {@code columns}, which help to tell a header from a title
 * @param hidesColumns whether the model excludes columns. They are not mapped, and must reach no reject and no message.
 * @param rejectsBadValues whether a row with a bad value is set aside; otherwise it fails the read
 */
public record SourceSpec(
        String name,
        Origin origin,
        ReadOptions options,
        List<String> declared,
        boolean hidesColumns,
        boolean rejectsBadValues) {
    /** The names that the model expects in a header, as {@link Names#loose} compares them. */
    public Set<String> looseDeclared() {
        RowOptions rows = options.layout().rows();
        List<String> names = rows.unpivot().map(RowOptions.Unpivot::keep).orElse(declared);
        return Stream.concat(names.stream(), rows.fillDown().stream())
                .map(Names::loose)
                .collect(Collectors.toSet());
    }
}
