package dev.loadstar.spi.source;

/**
 * The rows that a read must give: those whose mark is NULL, or at or after a bound. It may give others too.
 *
 * @param mark one of the mapped columns
 * @param bound a {@code Long}, or for a date or a timestamp a {@code LocalDateTime} in the model's time zone
 */
public record Since(Mapping mark, Object bound) {}
