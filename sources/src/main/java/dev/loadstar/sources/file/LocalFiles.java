package dev.loadstar.sources.file;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.SourceSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path, or a glob of {@code *}, {@code ?} and {@code **}. Every other character stands for itself. */
public record LocalFiles(SourceSpec spec, String pattern, Path project) {
    private static final Pattern WILDCARD = Pattern.compile("[*?]");
    private static final Pattern WAREHOUSE = Pattern.compile("warehouse\\.(sqlite|duckdb)([-.].*)?");
    private static final Pattern INSIDE_ARCHIVE = Pattern.compile("(?is)(.*\\.zip)/+(.+)");
    private static final String ANY_FOLDERS = "**";

    public LocalFiles {
        project = project.toAbsolutePath();
    }

    /** The files there are now, in source order. */
    public List<DataFile> files(Archives archives) {
        try {
            Matcher inside = INSIDE_ARCHIVE.matcher(pattern);
            if (inside.matches() && !resolved(inside.group(1)).isDirectory()) {
                Collection<String> zips = new LocalFiles(spec, inside.group(1), project).names();
                if (!zips.isEmpty()) {
                    return archives.files(found(zips, Optional.of(inside.group(2))));
                }
            }
            return archives.files(found(names(), Optional.empty()));
        } catch (InvalidPathException e) {
            throw Fault.MODEL.failure(
                    "Source '" + spec.name() + "' has a path that this system cannot name, " + Values.show(e.getInput())
                            + ": " + e.getReason() + ". For letters beyond ASCII, run under a UTF-8 locale.",
                    e);
        } catch (IOException e) {
            throw DataFile.unreadable(pattern, e);
        }
    }

    private List<Archives.Found> found(Collection<String> names, Optional<String> members) {
        return Lists.map(names, name -> new Archives.Found(name, project.resolve(name), name, members));
    }

    /** This uses File, since on Windows a Path cannot have a wildcard. */
    private File resolved(String name) {
        return new File(name).isAbsolute() ? new File(name) : new File(project.toFile(), name);
    }

    private Collection<String> names() throws IOException {
        Matcher wildcard = WILDCARD.matcher(pattern);
        if (!wildcard.find()) {
            requireFile();
            return List.of(pattern);
        }
        // A file may have a wildcard in its real name.
        if (resolved(pattern).isFile()) {
            return List.of(pattern);
        }
        int fixed = pattern.lastIndexOf('/', wildcard.start()) + 1;
        Set<String> found = new TreeSet<>(Names.CODE_POINT_ORDER);
        expand(pattern.substring(0, fixed), segments(pattern.substring(fixed)), found);
        return onceEach(found);
    }

    /** Of the names that lead to one file, keeps the first that is no link, or else the first. */
    private Collection<String> onceEach(Set<String> names) throws IOException {
        Map<Path, String> first = new HashMap<>();
        for (String name : names) {
            first.merge(
                    project.resolve(name).toRealPath(),
                    name,
                    (kept, next) -> isLink(kept) && !isLink(next) ? next : kept);
        }
        names.retainAll(Set.copyOf(first.values()));
        return names;
    }

    private boolean isLink(String name) {
        return Stream.iterate(project.resolve(name), path -> path != null && !path.equals(project), Path::getParent)
                .anyMatch(Files::isSymbolicLink);
    }

    private static List<String> segments(String glob) {
        List<String> segments = new ArrayList<>();
        for (String segment : glob.split("/+", -1)) {
            if (segment.startsWith(ANY_FOLDERS) && !segment.equals(ANY_FOLDERS)) {
                segments.addAll(List.of(ANY_FOLDERS, segment.substring(1)));
            } else {
                segments.add(segment);
            }
        }
        if (segments.get(segments.size() - 1).equals(ANY_FOLDERS)) {
            segments.add("*");
        }
        return segments;
    }

    /** Adds the files that the segments match below a folder, whose name is empty or ends in a slash. */
    private void expand(String folder, List<String> segments, Set<String> found) throws IOException {
        String segment = segments.get(0);
        List<String> rest = segments.subList(1, segments.size());
        if (segment.equals(ANY_FOLDERS)) {
            expand(folder, rest, found);
            for (String child : matches(folder, "*")) {
                // A link to a folder could lead in a circle.
                if (Files.isDirectory(project.resolve(folder + child), LinkOption.NOFOLLOW_LINKS)) {
                    expand(folder + child + "/", segments, found);
                }
            }
            return;
        }
        for (String child : matches(folder, segment)) {
            if (!rest.isEmpty()) {
                expand(folder + child + "/", rest, found);
            } else if (Files.isRegularFile(project.resolve(folder + child))) {
                found.add(folder + child);
            }
        }
    }

    private List<String> matches(String folder, String segment) throws IOException {
        if (!WILDCARD.matcher(segment).find()) {
            return List.of(segment);
        }
        Pattern shape = Glob.ofPaths(segment);
        return children(project.resolve(folder)).stream()
                .filter(name -> segment.startsWith(".") || !name.startsWith("."))
                .filter(name -> shape.matcher(name).matches()
                        && !WAREHOUSE.matcher(name).matches())
                .toList();
    }

    private static List<String> children(@Nullable Path folder) throws IOException {
        if (folder == null || !Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.map(child -> child.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    private void requireFile() throws IOException {
        Path path = project.resolve(pattern);
        if (Files.isRegularFile(path)) {
            return;
        }
        String subject = "Source '" + spec.name() + "' reads " + pattern;
        if (Files.exists(path)) {
            throw Fault.MODEL.failure(
                    subject + (Files.isDirectory(path) ? ", which is a folder" : ", which is not a regular file")
                            + ". Give `path` a file, or a glob such as data/*.csv.");
        }
        Path missing = path;
        while (missing.getParent() != null && !Files.exists(missing.getParent())) {
            missing = missing.getParent();
        }
        String near = Names.suggest(String.valueOf(missing.getFileName()), children(missing.getParent()));
        throw Fault.ENVIRONMENT.failure(subject + ", but there is no file " + path.normalize() + ". "
                + (near.startsWith("Did you mean") ? near : "Deliver it, or correct the source's `path`."));
    }
}
