package dev.loadstar.migrations;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.migration.Migrator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The scripts that make and upgrade the control tables. */
final class ControlScripts {
    /** In order of version, from 1. They are listed so that nothing scans the class path. */
    static final List<String> NAMES = List.of("V1__control_tables.sql", "V2__derived.sql", "V3__guards.sql");

    private ControlScripts() {}

    static List<Migrator.Script> read() {
        return Lists.map(NAMES, ControlScripts::read);
    }

    /** They hold no literals, so a semicolon ends a statement. */
    static List<Migrator.Migration> asMigrations() {
        return Lists.map(
                read(),
                script -> new Migrator.Migration(
                        NAMES.indexOf(script.name()) + 1,
                        script.name().replaceAll("^V\\d+__|\\.sql$", "").replace('_', ' '),
                        Stream.of(script.text().replaceAll("--.*|\r", "").split(";"))
                                .map(String::strip)
                                .filter(statement -> !statement.isEmpty())
                                .toList()));
    }

    private static Migrator.Script read(String name) {
        try (InputStream bytes = Objects.requireNonNull(ControlScripts.class.getResourceAsStream(name), name)) {
            return new Migrator.Script(name, new String(bytes.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
