package dev.loadstar.spi.source;

/** The formats that {@code format:} can name. Any but the last two may be compressed with gzip. */
public enum FileFormat {
    CSV,
    TSV,
    JSON,
    JSONL,
    XML,
    XLSX,
    PARQUET
}
