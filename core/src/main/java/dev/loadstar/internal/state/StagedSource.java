package dev.loadstar.internal.state;

import dev.loadstar.internal.graph.IncrementalMode;
import java.util.Optional;

/**
 * How a source was last staged. It outlives the source, so that no batch id is given twice.
 *
 * @param key under a watermark, the columns by which versions replace each other
 * @param reading under a watermark, the fingerprint of the settings under which the mark was taken
 * @param mark a {@code LocalDateTime}, or a {@code Long} for an integer column
 */
public record StagedSource(IncrementalMode mode, long highestBatch, String key, String reading, Optional<Object> mark) {
    static final StagedSource NEW = of(IncrementalMode.WHOLE, 0);

    public static StagedSource of(IncrementalMode mode, long highestBatch) {
        return new StagedSource(mode, highestBatch, "", "", Optional.empty());
    }
}
