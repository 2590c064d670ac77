package dev.loadstar.report.serve;

import dev.loadstar.report.Page;
import java.time.Duration;

/**
 * What a browser may ask of the warehouse.
 *
 * @param rows of one answer
 * @param timeout how long one query may run
 * @param requests how many may have the warehouse open at once
 * @param queueing how long another waits for its turn
 */
record Limits(int rows, Duration timeout, int requests, Duration queueing) {
    static final Limits DEFAULT = new Limits(1000, Page.Mode.LIVE.timeout(), 4, Duration.ofSeconds(10));
}
