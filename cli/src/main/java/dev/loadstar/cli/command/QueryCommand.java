package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.QueriesText;
import dev.loadstar.internal.base.text.Commas;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Place;
import dev.loadstar.model.Question;
import dev.loadstar.tools.catalog.Catalog;
import dev.loadstar.tools.catalog.ModelSummary;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "loadstar query [OPTIONS] [PROJECT] [NAME]",
        description = {
            "Answers a saved query, or a question made of metrics.",
            "With neither, it lists the model's queries and metrics. After a NAME, --where and --having add to the"
                    + " saved query, and the other options replace its own."
        },
        footer = {
            "  loadstar query examples/shop",
            "  loadstar query examples/shop top_merchants --output top.xlsx",
            "  loadstar query examples/shop --metrics revenue,orders --by customer.city",
            "  loadstar query examples/shop headline --where \"placed.month = 2\""
        })
final class QueryCommand extends Action {
    @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String first = ".";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "One of the model's queries.")
    @Nullable
    String second;

    @Option(
            names = "--metrics",
            order = 1,
            paramLabel = "NAMES",
            description = "The metrics, with commas between. One may be name=expression.")
    List<String> metrics = new ArrayList<>();

    @Option(
            names = "--by",
            order = 2,
            paramLabel = "COLUMNS",
            description = "The columns or expressions to group by, such as customer.city,placed.year.")
    List<String> by = new ArrayList<>();

    @Option(
            names = "--where",
            order = 3,
            paramLabel = "CONDITION",
            description = "Keeps the facts' rows that meet it. May be repeated.")
    List<String> where = new ArrayList<>();

    @Option(
            names = "--having",
            order = 4,
            paramLabel = "CONDITION",
            description = "Keeps the answer's rows that meet it. May be repeated.")
    List<String> having = new ArrayList<>();

    @Option(
            names = "--order",
            order = 5,
            paramLabel = "KEYS",
            description = "Metrics and --by columns, such as \"revenue desc\".")
    List<String> order = new ArrayList<>();

    @Option(names = "--limit", order = 6, paramLabel = "ROWS", description = "The most rows to give.")
    @Nullable
    String limit;

    @Option(names = "--totals", order = 7, description = "Adds subtotals and a grand total, marked (all).")
    boolean totals;

    @Option(
            names = "--fill",
            order = 8,
            paramLabel = "ROLES",
            description = "Adds a role's members or periods that have no rows.")
    List<String> fill = new ArrayList<>();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Option(names = "--show-sql", order = 22, description = "Prints the backend's SQL, and does not run it.")
    boolean showSql;

    @Override
    public void run(Console console) {
        boolean nameAlone = second == null && isName(first);
        Optional<String> name = Optional.ofNullable(nameAlone ? first : second);
        Loadstar project = shared.open(nameAlone ? "." : first, console);
        if (name.isEmpty() && metrics.isEmpty()) {
            list(project, console);
            return;
        }
        if (showSql && output.file != null) {
            throw Failures.mistake("--show-sql runs nothing, so there are no rows for --output. Leave one out.");
        }
        Optional<Long> mostRows = Optional.ofNullable(limit).map(QueryCommand::rows);
        try (Answers answers = project.answers()) {
            Answer answer = answer(answers, name.map(text -> saved(answers, text)), mostRows);
            answer.warnings().forEach(console.messages()::warned);
            if (showSql) {
                console.results().data(answer.sql() + "\n");
            } else {
                List<Heading> headings =
                        answer.headings().orElseGet(() -> new Catalog(answers).selected(name.orElseThrow()));
                output.deliver(project, console, headings, sink -> {
                    // A question has its limit in it, which leaves out no total.
                    answer.stream(
                            sink,
                            mostRows.filter(any -> answer.headings().isEmpty()).orElse(Long.MAX_VALUE),
                            Optional.empty());
                    answers.requireSameTables();
                });
            }
        }
    }

    /** Inside a project, a lone word is a query's name unless it is another project's folder. */
    private static boolean isName(String word) {
        return word.matches("\\w+")
                && Files.exists(Path.of(Place.FILE_NAME))
                && !Files.exists(Path.of(word, Place.FILE_NAME));
    }

    private void list(Loadstar project, Console console) {
        ModelSummary model = ModelSummary.of(project);
        if (reshapes() || limit != null || showSql || output.file != null || output.format != null) {
            throw Failures.mistake(
                    "These options need a saved query's name, or --metrics. Run the command without them to list both.");
        }
        QueriesText.print(model, console.results());
    }

    private static Query saved(Answers answers, String name) {
        Catalog catalog = new Catalog(answers);
        ModelSummary model = catalog.model();
        if (model.queries().stream().noneMatch(query -> query.name().equals(name))
                && model.metrics().stream().anyMatch(metric -> metric.name().equals(name))) {
            throw Failures.mistake(Values.show(name) + " is a metric, not a saved query. Use --metrics " + name + ".");
        }
        return catalog.query(name);
    }

    private Answer answer(Answers answers, Optional<Query> saved, Optional<Long> mostRows) {
        if (saved.isEmpty() || saved.get().question().isPresent()) {
            Question question = refined(saved.flatMap(Query::question).orElse(Question.of()));
            return answers.to(mostRows.map(question::withLimit).orElse(question));
        }
        if (reshapes()) {
            throw Failures.mistake(
                    Values.show(saved.get().name())
                            + (saved.get().isSelect()
                                    ? " is a select, so only --limit can refine it. Edit the select, or ask with --metrics and no name."
                                    : " is written in SQL, so only --limit can refine it. Edit it in the model, or use `loadstar sql`."));
        }
        return answers.to(saved.get().name());
    }

    private boolean reshapes() {
        return totals || Stream.of(metrics, by, where, having, order, fill).anyMatch(given -> !given.isEmpty());
    }

    private Question refined(Question saved) {
        Question question = metrics.isEmpty() ? saved : saved.withMetrics(items(metrics));
        question = by.isEmpty() ? question : question.withBy(items(by));
        question = order.isEmpty() ? question : question.withOrder(items(order));
        question = fill.isEmpty() ? question : question.withFill(items(fill));
        question = question.withTotals(totals || saved.totals());
        for (String condition : where) {
            question = question.andWhere(condition);
        }
        for (String condition : having) {
            question = question.andHaving(condition);
        }
        return question;
    }

    private static String[] items(List<String> lists) {
        return lists.stream().flatMap(list -> Commas.split(list).stream()).toArray(String[]::new);
    }

    private static long rows(String text) {
        if (!text.matches("[0-9]{1,18}")) {
            throw Failures.mistake("--limit takes a whole number, 0 or more, but was given " + Values.show(text) + ".");
        }
        return Long.parseLong(text);
    }
}
