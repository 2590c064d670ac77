package dev.loadstar.spi.source;

/**
 * What a source stages as one batch: a file, or the rows of a table or a collection.
 *
 * @param name the path as the model gives it, or the masked URL; unique in its source, and the value of {@code _file}
 * @param stamp cheap to look up, such as a file's size and time; while it is the same, so is the content
 * @param content the content's fingerprint
 */
public record Unit(String name, String stamp, String content) {}
