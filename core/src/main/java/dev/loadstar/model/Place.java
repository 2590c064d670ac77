package dev.loadstar.model;

import dev.loadstar.internal.model.yaml.ModelReader;

/** A position in the model file, counted from 1. */
public record Place(int line, int column) {
    @Override
    public String toString() {
        return ModelReader.FILE_NAME + ":" + line + ":" + column;
    }
}
