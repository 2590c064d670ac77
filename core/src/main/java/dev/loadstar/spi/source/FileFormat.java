package dev.loadstar.spi.source;

/** The formats that {@code format:} can name. */
public enum FileFormat {
    CSV,
    PARQUET
}
