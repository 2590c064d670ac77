package dev.loadstar.run;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What a build would do, task by task.
 *
 * @param tasks empty if the warehouse is up to date
 */
public record Preview(List<Task> tasks) {
    /** A task's statements, each with its semicolon, and comments on when they run. */
    public record Task(String name, List<String> statements) {}

    /** As a script for a person to read. */
    public String text() {
        return tasks.isEmpty()
                ? "-- Nothing to do: the warehouse is up to date."
                : tasks.stream()
                        .map(task -> "-- == " + task.name() + "\n" + String.join("\n", task.statements()))
                        .collect(Collectors.joining("\n\n"));
    }
}
