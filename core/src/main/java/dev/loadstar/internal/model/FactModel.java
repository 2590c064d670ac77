package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/** An entry of {@code facts}. */
public record FactModel(
        Word name,
        InputModel input,
        List<Word> key,
        Optional<Word> at,
        List<RoleModel> roles,
        List<Definition> columns,
        List<CheckModel> checks) {}
