package dev.loadstar.tools;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.project.Project;
import dev.loadstar.model.Place;
import dev.loadstar.model.Word;
import dev.loadstar.spi.backend.Embedded;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a project's files are, for the commands that write files of their own. */
public final class ProjectFiles {
    private ProjectFiles() {}

    /** What a file is to the project, such as "the model", if writing to it would do harm. */
    public static Optional<String> useOf(Loadstar loadstar, Path file) {
        Project project = Project.of(loadstar);
        Path folder = project.folder();
        Model model = project.readModel();
        Warehouse warehouse = project.warehouse(model);
        Path real = real(file);
        if (real.equals(real(folder.resolve(Place.FILE_NAME)))) {
            return Optional.of("the model");
        }
        if (warehouse
                .embedded()
                .map(Embedded::path)
                .map(ProjectFiles::real)
                .filter(real::equals)
                .isPresent()) {
            return Optional.of("the warehouse");
        }
        return model.sources().stream()
                .filter(source -> reads(source, folder, real))
                .findFirst()
                .map(source ->
                        "input of the source " + Values.show(source.name().text()))
                .or(() -> Stream.concat(
                                model.sources().stream()
                                        .map(source -> selectIn(real, source.name(), source.select(), model, folder)),
                                model.queries().stream()
                                        .map(query -> selectIn(real, query.name(), query.select(), model, folder)))
                        .flatMap(Optional::stream)
                        .findFirst());
    }

    /** A select that lacks a variable could not be read, but its entry still names its file. */
    private static Optional<String> selectIn(
            Path file, Word name, Optional<SelectText> select, Model model, Path folder) {
        return select.map(SelectText::file)
                .or(() -> model.wording().option(name, "file"))
                .filter(path -> file.equals(real(folder.resolve(path))))
                .map(path -> "the select of " + Values.show(name.text()));
    }

    /** Gives the work a folder for a project that is thrown away afterwards. */
    public static <T> T inTemporaryFolder(Function<Path, T> work) {
        try (ScratchSpace space = new ScratchSpace()) {
            return work.apply(space.folder());
        }
    }

    /** A glob counts whether or not the file is there yet: the next build would load it. */
    private static boolean reads(SourceModel source, Path folder, Path file) {
        if (!(source.spec().map(SourceSpec::origin).orElse(null) instanceof Origin.Local local)) {
            return false;
        }
        String pattern = local.pattern();
        int plain = pattern.split("[*?]", 2)[0].length();
        if (plain == pattern.length()) {
            return file.equals(real(folder.resolve(pattern)));
        }
        int fixed = pattern.lastIndexOf('/', plain) + 1;
        Path base = real(folder.resolve(pattern.substring(0, fixed)));
        String glob = Pattern.quote(pattern.substring(fixed))
                .replace("?", "\\E[^/]\\Q")
                .replace("**/", "\\E(.+/)?\\Q")
                .replace("**", "\\E.{0,}\\Q")
                .replace("*", "\\E[^/]*\\Q");
        return file.startsWith(base)
                && base.relativize(file)
                        .toString()
                        .replace(File.separatorChar, '/')
                        .matches(glob);
    }

    /** With the links followed, as far as the path exists. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        Path parent = absolute.getParent();
        try {
            return parent == null || Files.exists(absolute)
                    ? absolute.toRealPath()
                    : real(parent).resolve(absolute.getFileName()).normalize();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
