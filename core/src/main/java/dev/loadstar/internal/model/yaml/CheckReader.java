package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Durations;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.CheckModel.Form;
import dev.loadstar.model.Word;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code checks} of a source, a dimension or a fact. */
final class CheckReader {
    private static final List<String> FORMS = List.of("check", "max_dropped", "max_unknown", "no_gaps", "fresh", "sql");
    private static final Pattern PERCENT = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,12})?) ?%");
    private static final BigDecimal ALL = BigDecimal.valueOf(100);

    private CheckReader() {}

    static List<CheckModel> read(Options table) {
        return table.named("checks").stream()
                .flatMap(entry -> check(entry).stream())
                .toList();
    }

    private static Optional<CheckModel> check(Item entry) {
        if (!entry.isMapping()) {
            return entry.expression().map(text -> new CheckModel(entry.key(), new CheckModel.Condition(text), false));
        }
        Options check = entry.options(Lists.concat(FORMS, List.of("role", "within", "warn")));
        boolean warns = check.flag("warn");
        List<String> forms = Lists.filter(FORMS, check::has);
        if (forms.isEmpty()) {
            check.require(
                    "check",
                    "the condition that must hold; or `max_dropped`, `max_unknown`, `no_gaps`, `fresh` or `sql` in its place");
            return Optional.empty();
        }
        String form = forms.get(0);
        String chosen = "`" + form + "`";
        check.refuse(chosen, forms.subList(1, forms.size()));
        if (!forms.contains("max_unknown")) {
            check.refuse(chosen, "role");
        }
        if (!forms.contains("fresh")) {
            check.refuse(chosen, "within");
        }
        return form(form, check.entry(form).orElseThrow(), check).map(read -> new CheckModel(entry.key(), read, warns));
    }

    private static Optional<? extends Form> form(String form, Item value, Options check) {
        return switch (form) {
            case "max_dropped" -> percent(value).map(percent -> new CheckModel.MaxDropped(value.key(), percent));
            case "max_unknown" -> {
                Optional<Word> role = check.entry("role").flatMap(Item::word);
                yield percent(value).map(percent -> new CheckModel.MaxUnknown(value.key(), percent, role));
            }
            case "no_gaps" -> value.word().map(role -> new CheckModel.NoGaps(value.key(), role));
            case "fresh" -> {
                // Any duration will do after a mistake in it, and lets the column be checked too.
                Duration within = check.require("within", "the greatest age of the newest row, such as 2d")
                        .flatMap(item -> item.parsed(
                                Durations::parse, "a whole number and one of s, m, h, d and w, such as 36h or 2d"))
                        .orElse(Duration.ZERO);
                yield value.word().map(subject -> new CheckModel.Fresh(subject, within));
            }
            case "sql" -> Optional.of(new CheckModel.Query(ByBackend.query(value), value.mistakes()));
            default -> value.expression().map(CheckModel.Condition::new);
        };
    }

    private static Optional<BigDecimal> percent(Item value) {
        return value.parsed(
                text -> Optional.of(PERCENT.matcher(text))
                        .filter(Matcher::matches)
                        .map(match -> new BigDecimal(match.group(1)))
                        .filter(percent -> percent.compareTo(ALL) <= 0),
                "a percentage from 0% to 100%, such as 5% or 0.1%");
    }
}
