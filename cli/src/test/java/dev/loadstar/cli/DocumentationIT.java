package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the links of README.md and docs/, and runs their examples. Each page gets a folder with the shop example, the
 * scripts and {@code ./loadstar} in it, and its fenced blocks are taken in order:
 *
 * <ul>
 *   <li>A block with a file name after its language ({@code ```csv data/orders.csv}) is that file. The first version
 *       of each file is there from the start, so a model may come before its data.
 *   <li>A {@code yaml} block that starts with {@code name:} is a whole model, and must validate. Without a file name it
 *       is {@code loadstar.yaml}.
 *   <li>In a {@code console} block, each {@code $ } line is run. It must exit 0, unless the lines under it
 *       show an {@code error:}. If there are any, they must be its warnings, its output and its error, in that order.
 *       Times, sizes, the folder's path and the widths of columns may differ, and {@code ...} stands for any lines.
 *   <li>Other blocks, {@code sh} among them, are not run. Whatever names a host belongs in one of those.
 * </ul>
 *
 * <p>Starting Java costs more than most examples do, so a plain {@code loadstar build}, {@code sql} or {@code query} runs
 * in this JVM. Every other line, and {@code ./loadstar} always, is run by a shell with the real distribution.
 */
class DocumentationIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*) *([^\\n]*)\\n(.*?)^```$");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\\n)*.*)\\n((?:(?!\\$ ).*\\n)*)");
    private static final Pattern WORD = Pattern.compile("\"[^\"$`\\\\]*\"|'[^']*'|[\\w./:=,-]+");
    private static final Pattern PLAIN_COMMAND = Pattern.compile("loadstar (build|sql|query)( +(" + WORD + "))*");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    private record Block(String language, String file, String text) {
        boolean isModel() {
            return language.equals("yaml") && text.startsWith("name:");
        }
    }

    /** The pages that have something to run. {@code -Dloadstar.page=history} keeps those with that text in their path. */
    static List<Path> pagesWithExamples() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (Path page : pages()) {
            if ((page.startsWith("docs") || page.equals(Path.of("README.md")))
                    && page.toString().contains(System.getProperty("loadstar.page", ""))
                    && blocks(page).stream()
                            .anyMatch(
                                    block -> block.isModel() || block.language().equals("console"))) {
                pages.add(page);
            }
        }
        return pages;
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(Project.ROOT);
                Stream<Path> docs = Files.walk(Project.ROOT.resolve("docs"));
                Stream<Path> examples = Files.walk(Project.ROOT.resolve("examples"), 2)) {
            return Stream.of(top, docs, examples)
                    .flatMap(files -> files)
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Project.ROOT::relativize)
                    .sorted()
                    .toList();
        }
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(Project.ROOT.resolve(target))
                        || (anchor != null && !anchors(target).contains(anchor))) {
                    broken.add(page + ": " + link.group());
                }
            }
        }
        assertThat(broken).as("broken links").isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path index = Path.of("docs", "README.md");
        assertThat(LINK.matcher(prose(index)).results().map(link -> index.resolveSibling(link.group(1))))
                .containsAll(pages().stream()
                        .filter(page -> page.startsWith("docs") && !page.equals(index))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("pagesWithExamples")
    void theExamplesRun(Path page, @TempDir Path folder) throws IOException {
        Shell shell = new Shell(folder.toRealPath());
        shell.run("""
            mkdir examples && cp -R "$INSTALLED/examples/shop" examples
            ln -s "$INSTALLED/bin/loadstar" "$INSTALLED/scripts" "$INSTALLED/lib" .""").succeeded();
        List<Block> blocks = blocks(page);
        for (Block block : blocks) {
            if (!block.file().isEmpty() && !Files.exists(folder.resolve(block.file()))) {
                write(folder.resolve(block.file()), block);
            }
        }
        for (Block block : blocks) {
            if (block.isModel()) {
                Path model = write(folder.resolve(block.file().isEmpty() ? "loadstar.yaml" : block.file()), block);
                Outcome.of("validate", model).succeeded();
            } else if (!block.file().isEmpty()) {
                write(folder.resolve(block.file()), block);
            } else if (block.language().equals("console")) {
                Matcher command = COMMAND.matcher(offline(block));
                while (command.find()) {
                    check(shell, command.group(1), command.group(2));
                }
            }
        }
    }

    private static List<Block> blocks(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(Project.ROOT.resolve(page)))
                .results()
                .map(match -> new Block(match.group(1), match.group(2), match.group(3)))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(Project.ROOT.resolve(page))).replaceAll("");
    }

    /** The anchors that GitHub gives to a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Path write(Path file, Block block) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, block.language().equals("csv") ? block.text() : offline(block));
    }

    private static String offline(Block block) {
        assertThat(block.text()).as("an example that is run names no host").doesNotContain("://");
        return block.text();
    }

    private static void check(Shell shell, String command, String shown) throws IOException {
        if (command.contains("with-servers postgres")) {
            // Skips the rest of the page where there is no PostgreSQL.
            PostgresServer.url();
        }
        Outcome outcome = run(shell, command);
        assertThat(outcome.exit() != 0)
                .as("whether %s fails, after%n%s", command, outcome.err())
                .isEqualTo(shown.lines().anyMatch(line -> line.startsWith("error: ")));
        if (shown.isBlank()) {
            return;
        }
        String messages = outcome.err().replaceAll("(?m)^.*: \\d+\\.\\d\\d s\\n", "");
        int error = outcome.exit() == 0 ? messages.length() : ("\n" + messages).indexOf("\nerror: ");
        String seen = messages.substring(0, error) + outcome.out() + messages.substring(error);
        String pattern = steady(shown)
                .lines()
                .map(line -> line.equals("...") ? "(?:.*\\n)*" : Pattern.quote(line) + "\\n")
                .collect(Collectors.joining());
        String actual = seen.replace(shell.folder() + "/", "");
        assertThat(steady(actual).matches(pattern))
                .as("%s%nis shown to print%n%s%nbut prints%n%s", command, shown, actual)
                .isTrue();
    }

    private static Outcome run(Shell shell, String command) throws IOException {
        String line = command.replace("\\\n", "");
        if (!PLAIN_COMMAND.matcher(line).matches() || line.contains("--output")) {
            return shell.run(command);
        }
        List<String> arguments = WORD.matcher(line)
                .results()
                .skip(1)
                .map(word -> word.group().replaceFirst("^([\"'])(.*)\\1$", "$2"))
                .collect(Collectors.toCollection(ArrayList::new));
        // This JVM cannot enter the page's folder, so the project is named by its whole path.
        boolean named = arguments.size() > 1 && Files.isDirectory(shell.folder().resolve(arguments.get(1)));
        Path project = named ? shell.folder().resolve(arguments.remove(1)) : shell.folder();
        arguments.add(1, project.normalize().toString());
        return Outcome.of(arguments.toArray());
    }

    private static String steady(String output) {
        return output.replaceAll("\\d+(\\.\\d+)? (s|[kMG]?B)\\b", "#")
                        .replaceAll("--+", "--")
                        .replaceAll("(?m)^ +| +$", "")
                        .replaceAll(" +", " ")
                        .strip()
                + "\n";
    }
}
