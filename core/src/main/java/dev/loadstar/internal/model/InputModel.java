package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/** What a dimension and a fact say alike about the rows that they are made from. */
public record InputModel(
        Optional<Word> from,
        List<JoinModel> joins,
        List<Definition> lets,
        Optional<Word> latest,
        List<Definition> rules) {}
