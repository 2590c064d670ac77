package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Unit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Tells which names mean one file: under another spelling of its path, with {@code .gz} added, or in a folder that moved. */
final class FileNames {
    private final Path project;
    private final boolean local;
    private final String folder;
    private final String formerFolder;
    private final Map<String, String> paths = new HashMap<>();
    private final Map<String, File> folders = new HashMap<>();

    FileNames(Path project, Origin origin, List<Unit> units, List<StagedBatch> stored, Provenance before) {
        this.project = project;
        local = origin instanceof Origin.Local;
        folder = origin instanceof Origin.Local files
                ? folderOf(files.pattern().split("[*?]", 2)[0])
                : hostOf(Lists.map(units, Unit::name));
        List<String> names = Lists.map(stored, StagedBatch::name);
        formerFolder = !before.place().isEmpty() ? before.folder() : local ? commonFolder(names) : hostOf(names);
    }

    /** What the names begin with, as the model spells it. */
    String folder() {
        return folder;
    }

    /** Whether a name leads into the source's folder. */
    boolean isInside(String name) {
        return local ? path(name).startsWith(path(folder) + File.separator) : name.startsWith(folder);
    }

    /**
     * Finds each unit's last batch, which with {@code byContent} must have its content too. Names are compared as they are,
     * then as real paths, then without {@code .gz}, and last as if the folder had moved. No batch is given twice.
     */
    Map<String, StagedBatch> match(List<Unit> units, List<StagedBatch> batches, boolean byContent) {
        Map<String, StagedBatch> found = new HashMap<>();
        List<Unit> open = new ArrayList<>(units);
        Set<String> contents = units.stream().map(Unit::content).collect(Collectors.toSet());
        List<StagedBatch> spare = Lists.filter(batches, batch -> !byContent || contents.contains(batch.content()));
        List<UnaryOperator<String>> readings = List.of(name -> name, this::path, this::identity, this::identity);
        int tries = readings.size() - (folder.equals(formerFolder) ? 1 : 0);
        for (int i = 0; i < tries && !open.isEmpty() && !spare.isEmpty(); i++) {
            UnaryOperator<String> reading = readings.get(i);
            boolean moved = i == readings.size() - 1;
            Map<String, StagedBatch> index = new HashMap<>();
            for (StagedBatch batch : spare) {
                String name = moved ? afterMove(batch.name()) : batch.name();
                index.put(reading.apply(name) + (byContent ? "\n" + batch.content() : ""), batch);
            }
            for (Unit unit : open) {
                StagedBatch batch = index.remove(reading.apply(unit.name()) + (byContent ? "\n" + unit.content() : ""));
                if (batch != null) {
                    found.put(unit.name(), batch);
                }
            }
            open.removeIf(unit -> found.containsKey(unit.name()));
            spare = FileMatching.without(spare, found.values());
        }
        return found;
    }

    private String identity(String name) {
        return Names.uncompressed(path(name));
    }

    private String path(String name) {
        return local ? paths.computeIfAbsent(name, this::resolve) : name;
    }

    /** Years of archived files share a few folders, and following a folder's links is what takes time. */
    private String resolve(String name) {
        String parent = folderOf(name);
        File file = new File(
                folders.computeIfAbsent(parent, any -> canonical(project, parent)), name.substring(parent.length()));
        return (file.exists() ? canonical(project, file.getPath()) : file).getPath();
    }

    private String afterMove(String name) {
        return name.startsWith(formerFolder) ? folder + name.substring(formerFolder.length()) : name;
    }

    /** Follows links as far as the path exists. Unlike a Path, a File can have a name that this system forbids. */
    static File canonical(Path project, String name) {
        File file = new File(name).isAbsolute() ? new File(name) : new File(project.toFile(), name);
        try {
            return file.getCanonicalFile();
        } catch (IOException e) {
            return file.getAbsoluteFile();
        }
    }

    private static String folderOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    private static String hostOf(List<String> urls) {
        return urls.isEmpty() ? "" : urls.get(urls.size() - 1).replaceFirst("^(\\w+://[^/]*).*", "$1");
    }

    private static String commonFolder(List<String> names) {
        String common = names.isEmpty() ? "" : folderOf(names.get(0));
        for (String name : names) {
            while (!name.startsWith(common)) {
                common = folderOf(common.substring(0, common.length() - 1));
            }
        }
        return common;
    }
}
