package dev.loadstar.spi.source;

import dev.loadstar.ledger.Progress;
import java.nio.file.Path;
import java.time.ZoneId;

/**
 * What a source needs from the build that reads it.
 *
 * @param timezone the zone whose local timestamps instants become
 * @param refresh whether to ask again for what is cached
 */
public record SourceContext(Path project, ZoneId timezone, boolean refresh, Progress progress) {}
