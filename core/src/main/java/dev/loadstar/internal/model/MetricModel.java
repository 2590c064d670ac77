package dev.loadstar.internal.model;

import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/**
 * An entry of {@code metrics}.
 *
 * @param fact empty for an expression over other metrics
 * @param value empty after a mistake
 * @param last the calendar role whose last date alone counts
 * @param per the columns whose values each have their own last date
 * @param each the role whose members count once, or {@code row}
 */
public record MetricModel(
        Word name,
        Optional<Word> fact,
        Optional<Word> value,
        Optional<Word> where,
        Optional<Word> last,
        List<Word> per,
        Optional<Word> each,
        Optional<MetricFormat> format,
        Optional<String> description) {
    /** An expression over other metrics, with no options. */
    public static MetricModel derived(Word name, Optional<Word> value) {
        Optional<Word> none = Optional.empty();
        return new MetricModel(name, none, value, none, none, List.of(), none, Optional.empty(), Optional.empty());
    }
}
