package dev.loadstar.sources.jdbc;

import dev.loadstar.sources.typing.Nulls;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A watermark as a condition in the source's SQL. It lets too much through rather than too little. */
record Narrowing(Vendor vendor, SourceSpec spec, ZoneId timezone) {
    /** Empty where the database cannot judge the values as staging will. */
    Optional<String> condition(Selection selection, WatermarkBound since) {
        Mapping mark = since.mark();
        if (mark.field().isEmpty()
                || mark.format().isPresent()
                || new Nulls(spec.options().nulls()).mayHave(mark.column().type())) {
            return Optional.empty();
        }
        String column = selection.references().get(mark.field().get());
        Type own = selection.columns().get(mark.field().get()).field().type().orElse(Type.TEXT);
        Optional<String> atOrAfter = since.value() instanceof LocalDateTime
                ? vendor.atOrAfter(
                        column, own, since.earliestLocalOrUtc(timezone).truncatedTo(ChronoUnit.SECONDS))
                : vendor.atLeast(column, own, (Long) since.value());
        return atOrAfter.map(condition -> condition + " or " + column + " is null");
    }
}
