package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Question;
import dev.loadstar.query.QueryResult;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.sql.Table;
import dev.loadstar.testkit.Case.Block;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Runs one case on one backend, in process. A new verb is an arm of {@link #step}. */
final class CaseRunner {
    private final Target target;
    private @Nullable Ledger ledger;

    CaseRunner(Target target) {
        this.target = target;
    }

    /** A case that starts with {@code as large} is run with {@link LargeTables}. */
    void run(Case story) throws Exception {
        List<Block> blocks = story.blocks();
        if (blocks.get(0).verb().equals("as")) {
            LargeTables.pretend(() -> run(new Case(story.name(), blocks.subList(1, blocks.size()))));
            return;
        }
        for (Block block : blocks) {
            // The rest of the case is SQL that not every backend has; the block's lines say why.
            if (block.verb().equals("skip") || block.verb().equals("only")) {
                boolean named = List.of(block.argument().split(","))
                        .contains(target.backend().name());
                if (named == block.verb().equals("skip")) {
                    return;
                }
                continue;
            }
            try {
                step(block);
            } catch (AssertionError | IOException | SQLException | RuntimeException e) {
                throw new AssertionError(
                        story.name() + ".case:" + block.line() + ": " + block.verb() + " " + block.argument() + "\n"
                                + e.getMessage(),
                        e);
            }
        }
    }

    private void step(Block block) throws IOException, SQLException {
        switch (block.verb()) {
            case "file" ->
                Files.writeString(file(block), String.join("\n", block.body()).replaceFirst("\n*\\z", "\n"));
            case "rows" -> rows(block);
            case "cut" -> cut(block);
            case "gzip" -> gzip(file(block));
            case "edit" -> edit(file(block), block.lines());
            case "remove" -> Files.delete(file(block));
            case "sqlite" -> sqlite(file(block), String.join("\n", block.body()));
            case "init" -> command(block, this::init);
            case "build" -> command(block, this::build);
            case "stage" -> command(block, this::stage);
            case "plan" -> command(block, this::plan);
            case "validate" -> command(block, this::validate);
            case "compare" -> command(block, this::compare);
            case "query" -> query(block);
            case "ledger" -> checkLedger(block);
            case "sql" ->
                ExpectedRows.check(
                        block.lines(),
                        target.loadstar().sql(expand(block.argument())).rows());
            default -> throw new AssertionError("the case runner does not know this verb");
        }
    }

    private String expand(String text) {
        return text.replace("{project}", target.project().toString());
    }

    private Path file(Block block) throws IOException {
        return target.file(block.argument());
    }

    /** A header, and the row below it for each {n} from the first number to the last. */
    private void rows(Block block) throws IOException {
        String[] words = block.argument().split(" ", -1);
        Stream<String> rows = IntStream.rangeClosed(Integer.parseInt(words[1]), Integer.parseInt(words[2]))
                .mapToObj(n -> block.lines().get(1).replace("{n}", Integer.toString(n)));
        Files.write(
                target.file(words[0]),
                Stream.concat(Stream.of(block.lines().get(0)), rows).toList());
    }

    /** Takes a number of bytes off a file's end. */
    private void cut(Block block) throws IOException {
        String[] words = block.argument().split(" ", -1);
        byte[] bytes = Files.readAllBytes(target.file(words[0]));
        Files.write(target.file(words[0]), Arrays.copyOf(bytes, bytes.length - Integer.parseInt(words[1])));
    }

    private static void gzip(Path file) throws IOException {
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(Path.of(file + ".gz")))) {
            Files.copy(file, packed);
        }
        Files.delete(file);
    }

    private static void sqlite(Path file, String script) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    private static void edit(Path file, List<String> changes) throws IOException {
        String text = Files.readString(file);
        for (String change : changes) {
            String[] sides = change.split(" =>", 2);
            assertThat(text).containsOnlyOnce(sides[0].strip());
            text = text.replace(sides[0].strip(), sides[1].strip());
        }
        Files.writeString(file, text);
    }

    /** Runs an action that returns what its command would say, and checks the exit code and the block's phrases. */
    private void command(Block block, Function<CaseCommand, String> action) {
        CaseCommand command = new CaseCommand(block.argument(), target.project());
        String said;
        int exitCode = 0;
        try {
            said = action.apply(command);
        } catch (LoadstarException e) {
            said = e.getMessage();
            exitCode = e.fault().exitCode();
        }
        assertThat(exitCode).as("the exit code of: %s", said).isEqualTo(command.exitCode());
        said = said.replace(target.project().toString(), "");
        for (String phrase : block.lines()) {
            if (phrase.startsWith("!")) {
                assertThat(said).doesNotContainIgnoringCase(phrase.substring(1));
            } else {
                assertThat(said).containsIgnoringCase(phrase);
            }
        }
    }

    /** A query is followed by its header and its rows; one that states its exit code, by phrases of its messages. */
    private void query(Block block) {
        CaseCommand command = new CaseCommand(block.argument(), target.project());
        if (command.statesExit()) {
            command(block, this::warningsOfQuery);
            return;
        }
        QueryResult answer = answer(command, Progress.SILENT);
        assertThat(String.join(",", answer.columns())).isEqualTo(block.lines().get(0));
        ExpectedRows.check(block.lines().subList(1, block.lines().size()), answer.rows());
    }

    private String warningsOfQuery(CaseCommand command) {
        StringBuilder said = new StringBuilder();
        answer(command, new Progress() {
            @Override
            public void warned(String message) {
                said.append("warning: ").append(message).append('\n');
            }
        });
        return said.toString();
    }

    private QueryResult answer(CaseCommand command, Progress progress) {
        Question question = Question.of(command.list("--metrics"))
                .withBy(command.list("--by"))
                .withOrder(command.list("--order"))
                .withTotals(command.flag("--totals"))
                .withFill(command.list("--fill"));
        for (String condition : command.values("--where")) {
            question = question.andWhere(condition);
        }
        for (String condition : command.values("--having")) {
            question = question.andHaving(condition);
        }
        for (String rows : command.values("--limit")) {
            question = question.withLimit(Long.parseLong(rows));
        }
        for (String filter : command.values("--filter")) {
            String[] parts = filter.split("\\|", -1);
            question = question.andFilter(
                    parts[0], Filter.Test.valueOf(parts[1]), Arrays.copyOfRange(parts, 2, parts.length));
        }
        Optional<String> saved = command.operand();
        Loadstar loadstar = command.configure(target.loadstar()).progress(progress);
        return saved.isPresent() ? loadstar.query(saved.get()) : loadstar.query(question);
    }

    private String init(CaseCommand command) {
        String from = command.values("--from").get(0);
        List<String> encoding = command.values("--encoding");
        Loadstar loadstar = command.configure(target.loadstar());
        return String.join(
                "\n", (encoding.isEmpty() ? loadstar.init(from) : loadstar.init(from, encoding.get(0))).warnings());
    }

    private static BuildOptions options(CaseCommand command) {
        BuildOptions options = BuildOptions.DEFAULT
                .withRebuild(command.flag("--rebuild"))
                .withRefresh(command.flag("--refresh"))
                .withAllowLoss(command.flag("--allow-loss"))
                .withStaged(command.flag("--staged"))
                .withStagedSources(command.values("--staged-source"))
                .withSelect(command.values("--select"))
                .withMoved(command.values("--moved"))
                .withForget(command.values("--forget"));
        for (String moment : command.values("--as-of")) {
            options = options.withAsOf(moment);
        }
        return options;
    }

    private String plan(CaseCommand command) {
        BuildOptions options = options(command);
        return command.configure(target.loadstar()).plan(options).text();
    }

    private String build(CaseCommand command) {
        BuildOptions options = options(command);
        return keepLedger(() -> command.configure(target.loadstar()).build(options));
    }

    private String stage(CaseCommand command) {
        BuildOptions options = options(command);
        List<String> sources = Stream.generate(command::operand)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        return keepLedger(() -> command.configure(target.loadstar()).stage(sources, options));
    }

    private String keepLedger(Supplier<Ledger> run) {
        ledger = null;
        try {
            ledger = run.get();
            return String.join("\n", ledger.warnings());
        } catch (BuildFailure e) {
            ledger = e.ledger();
            throw e;
        }
    }

    private String validate(CaseCommand command) {
        return command.configure(target.anywhere().backend(target.backend().name())).validate().stream()
                .map(Table::name)
                .collect(Collectors.joining("\n"));
    }

    /** A backend's tests have no other backend at hand, so it takes the place of each one that the case names. */
    private String compare(CaseCommand command) {
        command.values("--backends");
        Comparison comparison = command.configure(target.anywhere())
                .compare(List.of(target.backend().name()));
        assertThat(comparison.builds()).hasSize(1);
        return String.join("\n", comparison.builds().get(0).checksums().keySet());
    }

    private void checkLedger(Block block) {
        Ledger last = Objects.requireNonNull(ledger, "no build has given a ledger");
        for (String claim : String.join(" ", block.lines()).strip().split("\\s+", -1)) {
            String[] sides = claim.split("=", 2);
            Object value = last.table(block.argument()).counts();
            for (String key : sides[0].split("\\.", -1)) {
                value = value instanceof Map<?, ?> counts ? counts.get(key) : null;
            }
            assertThat(Objects.toString(value, "nothing")).as(sides[0]).isEqualTo(sides[1]);
        }
    }
}
