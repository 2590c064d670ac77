package dev.loadstar.sources.file;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a source's zip archives as folders, and keeps what their members need until it is closed. */
public final class Archives implements AutoCloseable {
    private static final Pattern JUNK = Pattern.compile("(?is)(?:.*/)?(?:(?:__MACOSX/|\\.(?!\\./)[^./]|~\\$).*"
            + "|thumbs\\.db|desktop\\.ini|(?:readme|licen[sc]e)(?:\\.txt|\\.md)?)");

    /** How an archive begins, with members and without. */
    private static final Set<String> STARTS = Set.of("PK\3\4", "PK\5\6");

    private static final String WORKBOOK_PART = "[Content_Types].xml";
    private static final int MOST_NAMED = 5;

    private final SourceSpec spec;
    private final Progress progress;
    private final List<ZipArchive> archives = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();

    /**
     * A file that a source's path or URL leads to.
     *
     * @param fileName what has its extension
     * @param members a glob of those to read, if the model gives one
     */
    public record Found(String name, Path path, String fileName, Optional<String> members) {}

    public Archives(SourceSpec spec, Progress progress) {
        this.spec = spec;
        this.progress = progress;
    }

    public static boolean isNamedZip(String fileName) {
        return fileName.toLowerCase(Locale.ROOT).endsWith(".zip");
    }

    /** The files, with each archive's members in its place. */
    public List<DataFile> files(List<Found> found) {
        List<DataFile> files = new ArrayList<>();
        found.forEach(file -> files.addAll(isArchive(file) ? members(file) : List.of(whole(file))));
        if (files.isEmpty() && !found.isEmpty()) {
            Found first = found.get(0);
            String wanted = first.members().orElseThrow();
            throw Fault.MODEL.failure("Source '" + spec.name() + "': " + first.name() + " has no member "
                    + Values.show(wanted) + ". " + Names.suggest(wanted, visible(list(first.name(), first.path()))));
        }
        if (!leftOut.isEmpty()) {
            progress.warned("Source '" + spec.name() + "' does not read " + Names.firstOf(leftOut, MOST_NAMED)
                    + ". To choose an archive's members, name them as in "
                    + (spec.origin() instanceof Origin.Remote
                            ? "`url: https://host/x.zip#*.csv`."
                            : "`path: x.zip/*.csv`."));
            leftOut.clear();
        }
        return files;
    }

    /** The members of an archive that have the extension of a format. */
    public List<DataFile> dataIn(String name, Path path) {
        Map<String, ZipMember> members = list(name, path);
        return files(
                name,
                path,
                members,
                Lists.filter(
                        visible(members), inner -> DataFile.formatNamed(inner).isPresent()));
    }

    private DataFile whole(Found file) {
        return new DataFile(file.name(), file.path(), DataFile.formatOf(spec, file.name(), file.fileName()));
    }

    /** With a {@code format} a name need not be true, and that of a download need not say anything. */
    private boolean isArchive(Found file) {
        if (spec.options().format().isEmpty()) {
            return isNamedZip(file.fileName())
                    || (file.members().isPresent()
                            && DataFile.formatNamed(file.fileName()).isEmpty());
        }
        return DataFile.formatNamed(file.fileName()).isEmpty()
                && STARTS.contains(new String(whole(file).read(in -> in.readNBytes(4)), StandardCharsets.ISO_8859_1))
                && !list(file.name(), file.path()).containsKey(WORKBOOK_PART);
    }

    private Map<String, ZipMember> list(String name, Path path) {
        ZipArchive archive = new ZipArchive(name, path);
        archives.add(archive);
        return archive.members();
    }

    private static List<String> visible(Map<String, ZipMember> members) {
        return members.keySet().stream()
                .filter(inner -> !JUNK.matcher(inner).matches())
                .toList();
    }

    private List<DataFile> members(Found file) {
        Map<String, ZipMember> members = list(file.name(), file.path());
        List<String> picked = file.members()
                .map(glob -> members.containsKey(glob)
                        ? List.of(glob)
                        : Lists.filter(visible(members), Glob.ofPaths(glob).asMatchPredicate()))
                .orElseGet(() -> data(file, visible(members)));
        return files(file.name(), file.path(), members, picked);
    }

    private List<DataFile> files(String archive, Path path, Map<String, ZipMember> members, List<String> picked) {
        return Lists.map(picked, inner -> {
            String name = archive + "/" + inner;
            return new DataFile(
                    name, path, DataFile.formatOf(spec, name, inner), Optional.of(Maps.get(members, inner)));
        });
    }

    /** What an archive is read as if the model picks nothing. Beside other data, a .txt is taken for notes. */
    private List<String> data(Found file, List<String> all) {
        Optional<FileFormat> given = spec.options().format();
        List<String> known = Lists.filter(
                all,
                inner -> DataFile.formatNamed(inner)
                        .filter(format -> given.orElse(format) == format)
                        .isPresent());
        List<String> sure =
                Lists.filter(known, inner -> !inner.toLowerCase(Locale.ROOT).endsWith(".txt"));
        List<String> data = !sure.isEmpty() ? sure : known.isEmpty() && given.isPresent() ? all : known;
        if (data.isEmpty()) {
            throw Fault.DATA.failure(file.name()
                    + (all.isEmpty()
                            ? " has no data file in it. Export it again."
                            : " has no member whose name says its format: " + Names.firstOf(all, MOST_NAMED)
                                    + ". Give source '" + spec.name()
                                    + "' a `format`, or unpack an archive that is inside another."));
        }
        Set<String> read = Set.copyOf(data);
        all.stream().filter(inner -> !read.contains(inner)).forEach(inner -> leftOut.add(file.name() + "/" + inner));
        return data;
    }

    @Override
    public void close() {
        archives.forEach(ZipArchive::close);
        archives.clear();
    }
}
