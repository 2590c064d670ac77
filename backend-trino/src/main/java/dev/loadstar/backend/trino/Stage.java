package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where loads put their files, which then hold the tables' rows for as long as those last.
 *
 * @param folder as this program sees it
 * @param location the same place as the cluster sees it, ending in a slash
 */
record Stage(Path folder, String location) {
    static final String FOLDER = "stageFolder";
    static final String LOCATION = "stageLocation";
    static final String ADVICE =
            "Add to the URL " + FOLDER + "=FOLDER&" + LOCATION + "=LOCATION: a folder that loadstar "
                    + "can write to, and the same place as the catalog names it, such as " + FOLDER
                    + "=/mnt/lake/stage&" + LOCATION + "=s3://lake/stage.";

    private static final Pattern WITH_SCHEME = Pattern.compile("[a-z][a-z0-9]*://[^?#\\p{Cntrl}]+");

    /** The stage that a URL's parameters name. Nothing is looked at yet, since a reader needs no stage. */
    static Optional<Stage> of(Map<String, String> parameters) {
        String folder = parameters.get(FOLDER);
        String location = parameters.get(LOCATION);
        if (folder == null && location == null) {
            return Optional.empty();
        }
        if (folder == null || location == null) {
            throw mistake("has only one of " + FOLDER + " and " + LOCATION);
        }
        if (!WITH_SCHEME.matcher(location).matches()) {
            throw mistake("has a " + LOCATION + " that is not of the form SCHEME://PATH, without ? and #");
        }
        return Optional.of(new Stage(absolute(folder), location.endsWith("/") ? location : location + "/"));
    }

    private static Path absolute(String folder) {
        try {
            Path path = Path.of(folder);
            if (path.isAbsolute()) {
                return path;
            }
        } catch (InvalidPathException e) {
            throw mistake("has a " + FOLDER + " that is no path");
        }
        throw mistake("has a " + FOLDER + " that is not an absolute path");
    }

    private static LoadstarException mistake(String cause) {
        return Fault.MODEL.failure("The trino backend's URL " + cause + ". " + ADVICE);
    }
}
