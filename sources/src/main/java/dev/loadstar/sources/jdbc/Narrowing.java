package dev.loadstar.sources.jdbc;

import dev.loadstar.sources.typing.Nulls;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Since;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** A watermark as a condition in the source's SQL. It lets too much through rather than too little. */
record Narrowing(Vendor vendor, SourceSpec spec, ZoneId timezone) {
    /** Empty where the database cannot judge the values as staging will. */
    Optional<String> condition(Selection selection, Since since) {
        Mapping mark = since.mark();
        if (mark.field().isEmpty()
                || mark.format().isPresent()
                || new Nulls(spec.options().nulls()).mayHave(mark.column().type())) {
            return Optional.empty();
        }
        String column = selection.references().get(mark.field().get());
        Type own = selection.columns().get(mark.field().get()).field().type().orElse(Type.TEXT);
        Optional<String> atOrAfter = since.bound() instanceof LocalDateTime time
                ? vendor.atOrAfter(column, own, earliestSpelling(time))
                : vendor.atLeast(column, own, (Long) since.bound());
        return atOrAfter.map(condition -> condition + " or " + column + " is null");
    }

    /** A column may hold the model's local times, or instants, which every session shows in UTC. */
    private LocalDateTime earliestSpelling(LocalDateTime time) {
        ZoneOffsetTransition change = timezone.getRules().getTransition(time);
        int ahead = change == null
                ? timezone.getRules().getOffset(time).getTotalSeconds()
                : Math.max(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
        return time.minusSeconds(Math.max(0, ahead)).truncatedTo(ChronoUnit.SECONDS);
    }
}
