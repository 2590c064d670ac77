package dev.loadstar.spi.source;

/**
 * One file of a source.
 *
 * @param name the path as the model gives it, or the masked URL; unique in its source, and the value of {@code _file}
 * @param stamp what is cheap to look up and differs whenever the content may
 * @param content the content's fingerprint
 */
public record Unit(String name, String stamp, String content) {}
