package dev.loadstar.report.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A built copy of the project in {@code lineage}. */
record Club(Path folder) {
    static Club in(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/lineage"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        Club club = new Club(folder);
        club.builder().build();
        return club;
    }

    /** A reader lacks the variable that says where a source is. */
    Loadstar reader() {
        return Loadstar.project(folder).backend("sqlite");
    }

    Loadstar builder() {
        return reader().environment(Map.of("INBOX", folder.toString()));
    }

    void edit(String file, String before, String after) throws IOException {
        String text = Files.readString(folder.resolve(file));
        assertThat(text).contains(before);
        Files.writeString(folder.resolve(file), text.replace(before, after));
    }
}
