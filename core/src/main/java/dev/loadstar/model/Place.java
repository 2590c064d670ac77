package dev.loadstar.model;

/** A position in the model file, counted from 1. */
public record Place(int line, int column) {
    public static final String FILE_NAME = "loadstar.yaml";

    @Override
    public String toString() {
        return FILE_NAME + ":" + line + ":" + column;
    }
}
