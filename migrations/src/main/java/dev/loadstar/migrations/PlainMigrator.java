package dev.loadstar.migrations;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.migration.Migrator;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Migrates an engine that Flyway does not know, and keeps the same histories. */
public final class PlainMigrator implements Migrator {
    @Override
    public boolean serves(Capabilities engine) {
        return !engine.knownToFlyway();
    }

    @Override
    public int controlVersion() {
        return ControlScripts.NAMES.size();
    }

    @Override
    public void migrateControl(History history, Work apply) throws SQLException {
        migrate(history, ControlScripts.asMigrations(), apply);
    }

    @Override
    public void migrate(History history, List<Migration> migrations, Work apply) throws SQLException {
        PlainHistory kept = new PlainHistory(history);
        Map<String, Integer> wanted =
                migrations.stream().collect(Collectors.toMap(PlainMigrator::script, Histories::checksum));
        kept.checksums().forEach((script, checksum) -> {
            if (!checksum.equals(wanted.get(script))) {
                throw Histories.mismatch(history, "It differs at " + script + ".", null);
            }
        });
        for (Migration migration : migrations) {
            if (!kept.checksums().containsKey(script(migration))) {
                long start = System.nanoTime();
                apply.run(migration);
                kept.add(
                        Integer.toString(migration.version()),
                        migration.description(),
                        script(migration),
                        Histories.checksum(migration),
                        Duration.ofNanos(System.nanoTime() - start));
            }
        }
        kept.save();
    }

    private static String script(Migration migration) {
        return "V" + migration.version();
    }

    @Override
    public void migrateProject(History history, List<Script> scripts, Optional<Interpreter> interpreter)
            throws SQLException {
        PlainHistory kept = new PlainHistory(history);
        requireDistinctVersions(scripts, kept);
        for (Script script : scripts) {
            int checksum = ProjectScripts.checksum(script);
            if (!Integer.valueOf(checksum).equals(kept.checksums().get(script.name()))) {
                long start = System.nanoTime();
                try {
                    for (String statement :
                            history.dialect().lexer().read(script.text()).statements()) {
                        interpreter.orElseThrow().run(script.name(), statement);
                    }
                } catch (SQLException e) {
                    throw Histories.failed(script.name(), e, e);
                }
                kept.add(
                        version(script.name()).orElse(null),
                        script.name().replaceAll("^.*?__|\\.sql$", "").replace('_', ' '),
                        script.name(),
                        checksum,
                        Duration.ofNanos(System.nanoTime() - start));
            }
        }
        kept.save();
    }

    /** A script that is renamed after it was applied must not run again. */
    private static void requireDistinctVersions(List<Script> scripts, PlainHistory kept) {
        Map<String, String> byVersion = new HashMap<>();
        Stream.concat(kept.checksums().keySet().stream(), scripts.stream().map(Script::name))
                .forEach(name -> version(name)
                        .map(version -> version.replaceAll("\\b0+(?=\\d)", "").replaceFirst("(\\.0)+$", ""))
                        .map(version -> byVersion.putIfAbsent(version, name))
                        .filter(other -> !other.equals(name))
                        .ifPresent(other -> {
                            throw Fault.MODEL.failure(
                                    ProjectScripts.FOLDER + "/" + name + " has the version of " + other
                                            + ". Give a new script a version of its own, and leave one that was applied its name.");
                        }));
    }

    private static Optional<String> version(String script) {
        return script.startsWith("V")
                ? Optional.of(script.substring(1, script.indexOf("__")).replace('_', '.'))
                : Optional.empty();
    }
}
