package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.Archives;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.FromPaths;
import dev.loadstar.sources.file.Glob;
import dev.loadstar.sources.file.LocalFiles;
import dev.loadstar.sources.layout.Survey;
import dev.loadstar.sources.layout.TotalWords;
import dev.loadstar.sources.xlsx.Sheets;
import dev.loadstar.sources.xml.XmlTable;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that init finds: each file, member of an archive, sheet and repeated XML element. Sheets and numbered files with
 * the same columns are one table.
 */
record FileListing(SourceContext context, Optional<Charset> encoding) {
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.\\w+(?:\\.gz)?$");

    /** A number or a date in a path's last part, or in the name of the archive that it is in. */
    private static final Pattern SERIAL = Pattern.compile("(?i)\\d(?:[\\d_-]*\\d)?(?=[^/]*(?:$|\\.zip/))");

    List<ListedTable> of(List<Path> files) {
        try (Archives archives = new Archives(spec("", ReadOptions.NONE, List.of()), Progress.SILENT)) {
            Map<String, List<List<ListedTable>>> runs = new LinkedHashMap<>();
            Set<String> unpacked = files.stream()
                    .map(file -> likeness(file.toString(), file.toFile().length()))
                    .collect(Collectors.toSet());
            for (Path file : files) {
                tablesByPath(file, archives, unpacked)
                        .forEach((path, tables) -> runs.computeIfAbsent(
                                        SERIAL.matcher(path).replaceAll("*"), glob -> new ArrayList<>())
                                .add(tables));
            }
            List<ListedTable> tables = new ArrayList<>();
            runs.forEach((glob, run) -> tables.addAll(merged(glob, run)
                    .orElseGet(() -> run.stream().flatMap(List::stream).toList())));
            return tables;
        }
    }

    /** A downloaded archive often lies beside what was unpacked from it, which is known by its name and size. */
    private static String likeness(String path, long size) {
        return new File(path).getName() + "/" + size;
    }

    private Map<String, List<ListedTable>> tablesByPath(Path file, Archives archives, Set<String> unpacked) {
        Optional<FileFormat> format = DataFile.formatNamed(file.toString());
        if (format.isEmpty() && !Archives.isNamedZip(file.toString())) {
            return Map.of();
        }
        String path = FromPaths.modelPath(file, context.project());
        try {
            List<DataFile> inside = format.map(known -> List.of(new DataFile(path, file, known)))
                    .orElseGet(() -> archives.dataIn(path, file));
            Map<String, List<ListedTable>> tables = new LinkedHashMap<>();
            for (DataFile member : inside) {
                // The next delivery's only member may have another name.
                String named = inside.size() == 1 ? path : member.name();
                if (format.isPresent() || !unpacked.contains(likeness(member.name(), member.size()))) {
                    tables.put(named, tablesIn(member, named));
                }
            }
            return tables;
        } catch (LoadstarException unreadable) {
            return Map.of(path, List.of(unread(path)));
        }
    }

    /** Staging it says what is wrong, as for any other file. */
    private static ListedTable unread(String path) {
        return ListedTable.file(stem(path), path, Optional.empty(), ListedTable.DetectedOptions.USUAL);
    }

    /** The tables of numbered files under one glob, if each file has the same ones. */
    private Optional<List<ListedTable>> merged(String glob, List<List<ListedTable>> run) {
        List<ListedTable> first = run.get(0);
        if (run.size() == 1
                || run.stream()
                                .map(tables -> Lists.map(tables, FileListing::reading))
                                .distinct()
                                .count()
                        > 1) {
            return Optional.empty();
        }
        List<ListedTable> merged =
                Lists.map(first, table -> table.at(first.size() == 1 ? stem(glob) : table.name(), glob));
        return Optional.of(merged)
                .filter(any -> merged.stream()
                        .map(this::headers)
                        .allMatch(headers -> headers.size() == run.size()
                                && Set.copyOf(headers).size() == 1));
    }

    /** What files must agree on to be one table: skipping a footer that one of them lacks loses a row. */
    private static SourceSpec reading(ListedTable table) {
        ListedTable.DetectedOptions detected = table.detected();
        return spec("", detected.options().within(table.sheet(), table.unnest()), detected.names());
    }

    /** The columns of each of a table's files. None if one is unreadable: each is then staged alone, which names that one. */
    private List<List<String>> headers(ListedTable table) {
        String path = table.origin().shown();
        SourceSpec spec = spec(path, reading(table).options(), table.detected().names());
        SourceContext quiet = new SourceContext(context.project(), context.timezone(), false, Progress.SILENT);
        try (Source source = new FileSource(spec, quiet, new LocalFiles(spec, path, context.project())::files)) {
            return Lists.map(
                    source.units(List.of()),
                    unit -> source.describe(unit).stream()
                            .map(field -> Names.loose(field.name()))
                            .sorted()
                            .toList());
        } catch (LoadstarException unreadable) {
            return List.of();
        }
    }

    private List<ListedTable> tablesIn(DataFile file, String path) {
        try {
            if (file.format() == FileFormat.XML) {
                return elementsIn(file, path);
            }
            List<String> sheets = file.format() == FileFormat.XLSX ? Sheets.of(file) : List.of();
            return sheets.size() > 1
                    ? sheetsIn(file, path, sheets)
                    : List.of(ListedTable.file(stem(path), path, Optional.empty(), layout(file, Optional.empty())));
        } catch (LoadstarException unreadable) {
            return List.of(unread(path));
        }
    }

    private List<ListedTable> elementsIn(DataFile file, String path) {
        Map<String, ListedTable.Nesting> rows =
                XmlTable.likelyRows(file, spec(path, ReadOptions.NONE.withEncoding(encoding), List.of()));
        return rows.isEmpty()
                ? List.of(unread(path))
                : Lists.map(
                        rows.keySet(),
                        row -> ListedTable.elements(
                                rows.size() == 1 ? stem(path) : row,
                                path,
                                Optional.of(row),
                                Maps.get(rows, row),
                                encoding));
    }

    private List<ListedTable> sheetsIn(DataFile file, String path, List<String> sheets) {
        if (sheets.stream().noneMatch(TotalWords::namesSummary) && arePlainAndAlike(file, path, sheets.get(0))) {
            return List.of(stack(path, "*", sheets, ListedTable.DetectedOptions.USUAL));
        }
        return stacked(
                Lists.map(
                        sheets,
                        sheet -> ListedTable.file(sheet, path, Optional.of(sheet), layout(file, Optional.of(sheet)))),
                path);
    }

    /** This opens the workbook once, where probing opens it for each of what may be hundreds of sheets. */
    private boolean arePlainAndAlike(DataFile file, String path, String first) {
        ListedTable.DetectedOptions detected = layout(file, Optional.of(first));
        if (!detected.findings().isEmpty() || !detected.warnings().isEmpty()) {
            return false;
        }
        Set<List<Object>> forms = new HashSet<>();
        try {
            Sheets.read(
                    file, spec(path, ReadOptions.NONE.within(Optional.of("*"), Optional.empty()), List.of()), sheet -> {
                        forms.add(List.of(
                                Lists.map(sheet.fields(), Field::name), new Survey(sheet, false).groupLabels()));
                        return sheet;
                    });
        } catch (LoadstarException needsOptions) {
            return false;
        }
        return forms.size() == 1;
    }

    private static ListedTable stack(String path, String glob, List<String> sheets, ListedTable.DetectedOptions each) {
        String doubt = path + " has " + Counts.of(sheets.size(), "sheet") + " with the same columns, from "
                + Values.show(sheets.get(0)) + " to " + Values.show(sheets.get(sheets.size() - 1))
                + ", which are read as one table. Check that none repeats or sums up the others.";
        return ListedTable.file(
                stem(path),
                path,
                Optional.of(glob),
                new ListedTable.DetectedOptions(
                        each.options(), each.names(), each.findings(), Lists.concat(each.warnings(), List.of(doubt))));
    }

    /** Makes one table of the sheets that are alike, if a glob picks just those. */
    private List<ListedTable> stacked(List<ListedTable> sheets, String path) {
        Map<List<Object>, List<ListedTable>> alike = new LinkedHashMap<>();
        for (ListedTable sheet : sheets) {
            List<List<String>> headers = headers(sheet);
            SourceSpec reading = reading(ListedTable.file("", path, Optional.empty(), sheet.detected()));
            alike.computeIfAbsent(
                            headers.isEmpty() || TotalWords.namesSummary(sheet.name())
                                    ? List.of(sheet)
                                    : List.of(headers, reading),
                            any -> new ArrayList<>())
                    .add(sheet);
        }
        List<String> all = Lists.map(sheets, ListedTable::name);
        List<ListedTable> tables = new ArrayList<>();
        for (List<ListedTable> group : alike.values()) {
            List<String> names = Lists.map(group, ListedTable::name);
            Optional<String> glob = Stream.of(
                            "*",
                            SERIAL.matcher(names.get(0)).replaceAll("*"),
                            names.get(0).replaceFirst("^\\p{L}+", "*"),
                            names.get(0).replaceFirst("[\\p{L}\\d]+$", "*"))
                    .filter(guess -> names.size() > 1
                            && Lists.filter(all, Glob.ofNames(guess).asMatchPredicate())
                                    .equals(names))
                    .findFirst();
            tables.addAll(glob.map(found ->
                            List.of(stack(path, found, names, group.get(0).detected())))
                    .orElse(group));
        }
        return tables;
    }

    private ListedTable.DetectedOptions layout(DataFile file, Optional<String> sheet) {
        return FileProbe.of(file, sheet, encoding);
    }

    private static SourceSpec spec(String path, ReadOptions options, List<String> names) {
        return new SourceSpec("files", new Origin.Local(path), options, names, false, false);
    }

    private static String stem(String path) {
        return EXTENSION.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceFirst("");
    }
}
