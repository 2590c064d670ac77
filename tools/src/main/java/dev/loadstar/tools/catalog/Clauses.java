package dev.loadstar.tools.catalog;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Wording;
import dev.loadstar.model.Word;
import dev.loadstar.tools.catalog.Entity.Clause;
import dev.loadstar.tools.catalog.ModelSummary.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Puts a table's joins, rules and checks, and a metric's options, into words. */
record Clauses(Wording wording) {
    String code(Word expression) {
        return Secrets.mask(wording.of(expression));
    }

    String code(Optional<Word> expression) {
        return expression.map(this::code).orElse("");
    }

    List<Phrase> definition(MetricModel metric) {
        List<Phrase> phrases = new ArrayList<>(List.of(new Phrase("", code(metric.value()))));
        metric.rows().ifPresent(rows -> {
            rows.where().ifPresent(condition -> phrases.add(new Phrase("where", code(condition))));
            rows.last().ifPresent(role -> phrases.add(new Phrase("on the last date of", code(role))));
            rows.per().forEach(column -> phrases.add(new Phrase("per", code(column))));
            rows.each().ifPresent(role -> phrases.add(new Phrase("once for each", code(role))));
            rows.allocate().ifPresent(bridge -> phrases.add(new Phrase("by the weights of", code(bridge))));
        });
        BiConsumer<String, String> option = (key, words) ->
                wording.option(metric.name(), key).ifPresent(value -> phrases.add(new Phrase(words, value)));
        option.accept("cumulative", "from the start of");
        option.accept("window", "over the last");
        option.accept("offset", "earlier by");
        option.accept("along", "along");
        return phrases;
    }

    List<Clause> steps(InputModel input) {
        return Stream.concat(
                        input.joins().stream()
                                .map(join -> clause(join.name(), "", code(join.by()), Optional.of("join"))),
                        input.lets().stream().map(let -> clause(let.name(), "", code(let.value()), Optional.of("let"))))
                .toList();
    }

    List<Clause> rules(List<Definition> rules) {
        return Lists.map(rules, rule -> clause(rule.name(), "", code(rule.value()), Optional.empty()));
    }

    List<Clause> checks(List<CheckModel> checks) {
        return Lists.map(checks, this::check);
    }

    private Clause check(CheckModel check) {
        Word name = check.name();
        Optional<String> tag = check.warns() ? Optional.of("only warns") : Optional.empty();
        CheckModel.Form form = check.form();
        if (form instanceof CheckModel.Condition condition) {
            return clause(name, "", code(condition.text()), tag);
        }
        if (form instanceof CheckModel.MaxDropped) {
            return clause(name, atMost(name, "max_dropped") + "filtered or rejected", "", tag);
        }
        if (form instanceof CheckModel.MaxUnknown unknown) {
            String of = unknown.role().isPresent() ? "of" : "of each role";
            return clause(name, atMost(name, "max_unknown") + "on the unknown member " + of, code(unknown.role()), tag);
        }
        if (form instanceof CheckModel.NoGaps gaps) {
            return clause(name, "No day is missing in", code(gaps.role()), tag);
        }
        if (form instanceof CheckModel.Fresh fresh) {
            String within = wording.option(name, "within").orElse("");
            return clause(name, "At most " + within + " since the newest", code(fresh.subject()), tag);
        }
        // SQL is free to name files and servers, so it is left out.
        return clause(name, "A query in SQL finds no rows", "", tag);
    }

    private String atMost(Word check, String key) {
        return "At most " + wording.option(check, key).orElse("") + " of the rows are ";
    }

    private Clause clause(Word name, String words, String code, Optional<String> tag) {
        return new Clause(name.text(), words, code, tag, wording.description(name));
    }
}
