package dev.loadstar.internal.engine.store;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.spi.migration.Migrator.Script;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The SQL files of a project's {@code migrations} folder: versioned ones in order, then repeatable ones. */
public record ProjectScripts(List<Script> scripts) {
    public static final String FOLDER = "migrations";
    public static final ProjectScripts NONE = new ProjectScripts(List.of());

    private static final Pattern NAME = Pattern.compile("(?:V(\\d+(?:[._]\\d+)*)|R)__.+\\.sql");

    private static final Pattern CREATION = Pattern.compile(
            "(?i)\\bcreate\\s+(?:\\w+\\s+){0,3}?(?:view|table)\\s+(?:if\\s+not\\s+exists\\s+)?(?:[^\\s.(]+\\.){0,2}[\"`\\[]?(\\w+)");

    /** The names of the views and tables that they create. */
    public Set<String> created() {
        return scripts.stream()
                .flatMap(script ->
                        CREATION.matcher(script.text().replaceAll("--.*", "")).results())
                .map(found -> found.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    public static ProjectScripts read(Path project) {
        Path folder = project.resolve(FOLDER);
        if (!Files.isDirectory(folder)) {
            return NONE;
        }
        try (Stream<Path> files = Files.list(folder)) {
            return new ProjectScripts(
                    files.filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.sql"))
                            .sorted()
                            .map(ProjectScripts::script)
                            .sorted(Comparator.comparing(ProjectScripts::version, Arrays::compare))
                            .toList());
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot list " + folder + ": " + e.getMessage(), e);
        }
    }

    private static Script script(Path file) {
        String name = file.getFileName().toString();
        try {
            Script script = new Script(name, Files.readString(file).replaceFirst("\\A\\uFEFF", ""));
            version(script);
            return script;
        } catch (CharacterCodingException e) {
            throw Fault.MODEL.failure(FOLDER + "/" + name + " is not UTF-8. Save it in that encoding.", e);
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    private static double[] version(Script script) {
        Matcher name = NAME.matcher(script.name());
        if (!name.matches()) {
            throw Fault.MODEL.failure(
                    FOLDER + "/" + script.name() + " is not named as a migration is. Name it like V1__add_index.sql to "
                            + "run it once, or like R__views.sql to run it whenever it changes.");
        }
        return name.group(1) == null
                ? new double[] {Double.POSITIVE_INFINITY}
                : Stream.of(name.group(1).split("[._]"))
                        .mapToDouble(Double::parseDouble)
                        .toArray();
    }

    /** Those that a warehouse has not run as they are now. It reads the history itself, since the migrator is slow to start. */
    public List<Script> pending(Session session) {
        Map<String, Long> applied = new HashMap<>();
        if (!scripts.isEmpty() && session.relations().contains(Migrator.PROJECT_HISTORY)) {
            session.stream(
                    Sql.of(
                            "select h.script, h.checksum from {} h where h.checksum is not null order by h.installed_rank",
                            Sql.name(Migrator.PROJECT_HISTORY)),
                    List.of(Type.TEXT, Type.INTEGER),
                    row -> applied.put(row.text(0), row.number(1)));
            applied.keySet().removeAll(UnfinishedScripts.read(session).keySet());
        }
        List<Script> pending =
                Lists.filter(scripts, script -> !Long.valueOf(checksum(script)).equals(applied.get(script.name())));
        for (Script script : pending) {
            if (script.name().startsWith("V") && applied.containsKey(script.name())) {
                throw Fault.MODEL.failure(
                        FOLDER + "/" + script.name() + " was edited after it was applied to this warehouse."
                                + " Restore it, and put the change in a new script with a higher version.");
            }
        }
        return pending;
    }

    /** As the history has it: a CRC-32 of the lines without their ends. */
    public static int checksum(Script script) {
        CRC32 checksum = new CRC32();
        script.text().lines().forEach(line -> checksum.update(line.getBytes(StandardCharsets.UTF_8)));
        return (int) checksum.getValue();
    }
}
