package dev.loadstar.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The installed browser. None is ever downloaded. */
public final class Chromium {
    private static final String SETTING = "LOADSTAR_CHROMIUM";

    private Chromium() {}

    /** Where there is none the calling test is skipped, or fails if CI is set. */
    public static Path executable() {
        return Optional.ofNullable(System.getenv(SETTING))
                .map(Path::of)
                .or(() -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .flatMap(name -> ServerHome.path().stream().map(folder -> folder.resolve(name)))
                        .filter(Files::isExecutable)
                        .findFirst())
                .orElseGet(() -> Path.of(ServerHome.skip(
                        "Chromium is not installed: it is not on the PATH, and " + SETTING + " is not set")));
    }
}
