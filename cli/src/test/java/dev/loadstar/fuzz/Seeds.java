package dev.loadstar.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the fuzzers start from: the examples, the cases, the table of meanings and a list of selects. Runs in the folder of cli. */
public final class Seeds {
    private static final Pattern MODEL = Pattern.compile("(?ms)^== file loadstar\\.yaml\\n(.*?)(?=^== |\\z)");
    private static final Pattern HEADER = Pattern.compile("(?m)^== file (?:\\S*/)?(\\w+)\\.csv\\n([a-z0-9_,]+)$");

    private Seeds() {}

    /** Takes a target's name, and the folder to write its seeds to. */
    public static void main(String[] arguments) throws IOException {
        List<String> seeds = switch (arguments[0]) {
            case "model" -> models();
            case "select" -> selects();
            default -> expressions();
        };
        for (int i = 0; i < seeds.size(); i++) {
            Files.writeString(Path.of(arguments[1], "seed-" + i), seeds.get(i));
        }
    }

    static List<String> models() {
        List<String> models = new ArrayList<>(read("../examples", "loadstar.yaml"));
        cases().forEach(text -> MODEL.matcher(text).results().forEach(model -> models.add(model.group(1))));
        models.addAll(transforms());
        return models;
    }

    static List<String> selects() {
        return read("src/test/resources/dev/loadstar/fuzz", "selects.txt").stream()
                .flatMap(String::lines)
                .toList();
    }

    /** For each select, a model that has it as a transform and as a saved query. */
    static List<String> transforms() {
        String columns = SelectTarget.COLUMNS.stream()
                .map(column -> column.name() + ": '" + column.type() + "'")
                .collect(Collectors.joining(", "));
        return selects().stream().map(select -> """
                        name: seed
                        sources:
                          t: {path: t.csv, columns: {%s}}
                        transforms:
                          made: {select: "%s"}
                          counted: {select: select count(*) as n from made, key: n}
                        facts:
                          total: {grain: one row, from: counted, columns: [n]}
                        queries:
                          saved: {select: "%2$s", materialize: true}
                          totals: {select: select n from fact_total}
                        """.formatted(columns, select)).toList();
    }

    static List<String> expressions() {
        return read("../core/src/test/resources", "meanings.txt").stream()
                .flatMap(String::lines)
                .filter(line -> !line.startsWith("#") && line.contains(" => "))
                .map(line -> line.substring(0, line.indexOf(" => ")))
                .toList();
    }

    /** By the name of a CSV file, the columns that it has in any case. */
    static Map<String, Set<String>> columns() {
        Map<String, Set<String>> columns = new TreeMap<>();
        cases().forEach(text -> HEADER.matcher(text)
                .results()
                .forEach(file -> Stream.of(file.group(2).split(",", -1))
                        .filter(name -> name.matches("[a-z]+(_[a-z]+)*"))
                        .forEach(columns.computeIfAbsent(file.group(1), name -> new TreeSet<>())::add)));
        return columns;
    }

    private static List<String> cases() {
        return read("../testkit/src/main/resources/cases", ".case");
    }

    static List<String> read(String folder, String ending) {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            List<String> texts = new ArrayList<>();
            for (Path file : files.filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path))
                    .sorted()
                    .toList()) {
                texts.add(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            }
            return texts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
