package dev.loadstar.spi.backend;

/**
 * What core may ask about an engine.
 *
 * @param server whether it runs elsewhere, so that connections are worth pooling
 * @param declaresKeys whether primary, unique and foreign keys go into a table's definition
 * @param provesReferences whether it refuses an orphan key by itself; otherwise a check gives the proof
 */
public record Capabilities(boolean server, boolean declaresKeys, boolean provesReferences) {}
