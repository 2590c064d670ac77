package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples in README.md and docs/. Each page gets a folder with the shop example, the scripts and
 * {@code ./loadstar} in it, and its fenced blocks are taken in order:
 *
 * <ul>
 *   <li>A block with a file name after its language ({@code ```csv data/orders.csv}) is that file. The first version
 *       of each file is there from the start, so a model may come before its data.
 *   <li>A {@code yaml} block that starts with {@code name:} is a whole model, and must validate. Without a file name it
 *       is {@code loadstar.yaml}.
 *   <li>In a {@code console} block, each {@code $ } line is run by a shell. It must exit 0, unless the lines under it
 *       show an {@code error:}. If there are any, they must be its warnings, its output and its error, in that order.
 *       Times, sizes, the folder's path and the widths of columns may differ, and {@code ...} stands for any lines.
 *   <li>Other blocks, {@code sh} among them, are not run. Whatever names a host belongs in one of those.
 * </ul>
 */
class DocumentationIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*) *([^\\n]*)\\n(.*?)^```$");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\\n)*.*)\\n((?:(?!\\$ ).*\\n)*)");

    private record Block(String language, String file, String text) {
        boolean isModel() {
            return language.equals("yaml") && text.startsWith("name:");
        }
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Project.ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(Project.ROOT.resolve("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .map(Project.ROOT::relativize)
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theExamplesRun(Path page, @TempDir Path folder) throws IOException {
        Shell shell = new Shell(folder.toRealPath());
        shell.run("""
            mkdir examples && cp -R "$INSTALLED/examples/shop" examples
            ln -s "$INSTALLED/bin/loadstar" "$INSTALLED/scripts" "$INSTALLED/lib" .""").succeeded();
        List<Block> blocks = BLOCK.matcher(Files.readString(Project.ROOT.resolve(page)))
                .results()
                .map(match -> new Block(match.group(1), match.group(2), match.group(3)))
                .toList();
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
        Outcome outcome = shell.run(command);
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

    private static String steady(String output) {
        return output.replaceAll("\\d+(\\.\\d+)? (s|[kMG]?B)\\b", "#")
                        .replaceAll("--+", "--")
                        .replaceAll("(?m)^ +| +$", "")
                        .replaceAll(" +", " ")
                        .strip()
                + "\n";
    }
}
