package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/**
 * One role of a dimension in a fact.
 *
 * @param by empty where it is left out, or after a mistake
 * @param readable false after a mistake
 */
public record RoleModel(
        Word name, Word dimension, List<Word> by, Optional<Word> at, Missing missing, boolean readable) {}
