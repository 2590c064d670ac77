package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Cron;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Schedule;
import dev.loadstar.model.Word;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code schedule}. A value without a variable is also checked at once, so that {@code validate} sees it. */
record ScheduleReader(String modelText) {
    private static final int MOST_RETRIES = 100;
    private static final int LAST_PORT = 65_535;
    private static final Pattern VARIABLE = Pattern.compile("(?<!\\$)\\$\\{[^{}]*}");

    Schedule read(Item entry) {
        Options schedule = entry.options("cron", "retries", "notify");
        Optional<Options> notify = schedule.get("notify").map(item -> item.options("webhook", "format", "command"));
        Optional<Item> command = notify.flatMap(options -> options.get("command"));
        return new Schedule(
                onDemand(schedule.get("cron"), ScheduleReader::cron, Optional.empty()),
                onDemand(schedule.get("retries"), ScheduleReader::retries, Schedule.DEFAULT_RETRIES),
                onDemand(notify.flatMap(options -> options.get("webhook")), ScheduleReader::webhook, Optional.empty()),
                onDemand(notify.flatMap(options -> options.get("format")), ScheduleReader::format, Optional.empty()),
                onDemand(command, ScheduleReader::command, List.of()));
    }

    private <T> Supplier<T> onDemand(Optional<Item> given, Function<Item, T> reader, T absent) {
        if (given.isEmpty()) {
            return () -> absent;
        }
        Item item = given.get();
        if (item.items().stream()
                .allMatch(part -> part.written()
                        .filter(word -> !VARIABLE.matcher(word.text()).find())
                        .isPresent())) {
            T unused = reader.apply(item);
        }
        return () -> {
            Mistakes own = new Mistakes(modelText);
            T value = reader.apply(item.reportingTo(own));
            own.failIfAny();
            return value;
        };
    }

    private static Optional<Cron> cron(Item item) {
        return item.text().flatMap(text -> {
            try {
                return Optional.of(Cron.parse(text));
            } catch (IllegalArgumentException wrong) {
                item.mistake("`cron` cannot be " + Values.show(text) + ": " + wrong.getMessage());
                return Optional.empty();
            }
        });
    }

    private static int retries(Item item) {
        return item.parsed(Item.whole(3, 0, MOST_RETRIES), "a whole number from 0 to " + MOST_RETRIES)
                .map(Long::intValue)
                .orElse(Schedule.DEFAULT_RETRIES);
    }

    private static Optional<URI> webhook(Item item) {
        return item.parsedOr(
                text -> address(text.strip()),
                "`webhook` must be an http or https URL with a valid host, and no user or password before that.");
    }

    private static Optional<Schedule.Format> format(Item item) {
        return item.parsed(
                text -> Stream.of(Schedule.Format.values())
                        .filter(format -> format.name().equalsIgnoreCase(text))
                        .findFirst(),
                "json or teams");
    }

    private static Optional<URI> address(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(uri ->
                            "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
                    .filter(uri -> uri.getHost() != null && uri.getPort() <= LAST_PORT && uri.getRawUserInfo() == null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** A list is a program and its arguments. One line is for the shell, which must not take a value for code. */
    private static List<String> command(Item item) {
        if (item.node() instanceof YamlNode.Sequence) {
            return Lists.map(item.words(), Word::text);
        }
        if (item.written()
                .map(word -> VARIABLE.matcher(word.text()))
                .filter(variable -> variable.find() && !variable.matches())
                .isPresent()) {
            item.mistake("the shell would run this variable's value as code. Write `command` as a list, such as"
                    + " [./alert, \"${name}\"], or let the shell read the environment, as in \"$NAME\".");
            return List.of();
        }
        return item.text().map(line -> List.of("sh", "-c", line)).orElse(List.of());
    }
}
