package dev.loadstar.profile;

import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sources as they are, and each key and reference that the model claims. */
public record Profile(List<SourceProfile> sources, List<Verdict> claims) {
    /**
     * One source's staged rows.
     *
     * @param unique the columns that are never NULL and never repeat, so that each could be the key
     */
    public record SourceProfile(String name, long rows, List<ColumnProfile> columns, List<String> unique) {}

    /**
     * One column.
     *
     * @param couldBe for a text column, a type that all of its values fit and that would lose no leading zero
     */
    public record ColumnProfile(
            String name,
            Type type,
            Optional<Type> couldBe,
            long nulls,
            long distinct,
            @Nullable Object least,
            @Nullable Object greatest) {}
}
