package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.base.text.Commas;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What follows a command's verb in a case: its options, then {@code => EXIT} unless that is 0. */
final class CaseCommand {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private final List<String> words;
    private final int exitCode;
    private final boolean statesExit;

    CaseCommand(String argument, Path project) {
        String[] parts = argument.split("=> ", 2);
        statesExit = parts.length == 2;
        exitCode = statesExit ? Integer.parseInt(parts[1].strip()) : 0;
        words = WORD.matcher(parts[0])
                .results()
                .map(word -> Objects.requireNonNullElse(
                        word.group(1), Objects.requireNonNullElse(word.group(2), word.group())))
                .map(word -> word.replace("{project}", project.toString()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    int exitCode() {
        return exitCode;
    }

    boolean statesExit() {
        return statesExit;
    }

    /** Takes a flag, and tells whether it was there. */
    boolean flag(String name) {
        return words.remove(name);
    }

    /** Takes every use of an option, and gives their values. */
    List<String> values(String name) {
        List<String> values = new ArrayList<>();
        for (int at = words.indexOf(name); at >= 0; at = words.indexOf(name)) {
            words.remove(at);
            values.add(words.remove(at));
        }
        return values;
    }

    /** The same for an option whose values are lists with commas. */
    String[] list(String name) {
        return values(name).stream()
                .flatMap(list -> Commas.split(list).stream())
                .toArray(String[]::new);
    }

    /** Takes the first word, unless it is an option. */
    Optional<String> operand() {
        return words.isEmpty() || words.get(0).startsWith("--") ? Optional.empty() : Optional.of(words.remove(0));
    }

    /** Applies the options that all commands share. No other may be left by now. */
    Loadstar configure(Loadstar loadstar) {
        Loadstar configured = loadstar;
        for (String variable : values("--var")) {
            String[] pair = variable.split("=", 2);
            configured = configured.variable(pair[0], pair[1]);
        }
        assertThat(words).as("options that the case runner does not know").isEmpty();
        return configured;
    }
}
