package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** An entry of {@code facts}, or of {@code bridges}. A bridge is loaded as a fact is, with its two roles for a key. */
public record FactModel(
        Table.Kind kind,
        Word name,
        InputModel input,
        List<Word> key,
        Optional<Word> at,
        List<RoleModel> roles,
        List<Definition> columns,
        List<CheckModel> checks) {
    /** A bridge's column for the weight as it is written, and the one for that weight as a share of its first member's. */
    public static final String GIVEN_WEIGHT = "_weight";

    public static final String WEIGHT = "weight";
}
