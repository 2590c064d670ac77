package dev.loadstar.model;

import java.util.List;

/** An entry of {@code facts}. */
public record FactModel(
        Word name,
        InputModel input,
        List<Word> key,
        List<RoleModel> roles,
        List<Definition> columns,
        List<CheckModel> checks) {}
