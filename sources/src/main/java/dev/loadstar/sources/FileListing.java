package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.Archives;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.FromPaths;
import dev.loadstar.sources.file.Glob;
import dev.loadstar.sources.layout.Survey;
import dev.loadstar.sources.layout.TotalWords;
import dev.loadstar.sources.xlsx.Sheets;
import dev.loadstar.sources.xml.XmlTable;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that init finds: each file, member of an archive, sheet and repeated XML element. Sheets and a series of files with
 * the same columns are one table.
 */
final class FileListing {
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.\\w+(?:\\.gz)?$");

    private final SourceContext context;
    private final Optional<Charset> encoding;
    private final Headers headers;

    FileListing(SourceContext context, Optional<Charset> encoding) {
        this.context = context;
        this.encoding = encoding;
        headers = new Headers(context);
    }

    List<ListedTable> of(List<Path> files) {
        try (Archives archives = new Archives(Headers.spec("", ReadOptions.NONE, List.of()), Progress.SILENT)) {
            Map<String, List<ListedTable>> byPath = new LinkedHashMap<>();
            Set<String> unpacked = files.stream()
                    .map(file -> likeness(file.toString(), file.toFile().length()))
                    .collect(Collectors.toSet());
            for (Path file : files) {
                byPath.putAll(tablesByPath(file, archives, unpacked));
            }
            List<ListedTable> tables = new ArrayList<>();
            for (List<String> series : grouped(List.copyOf(byPath.keySet()), Series::shape)) {
                tables.addAll(united(series, byPath));
            }
            return headers.withAlikeNamed(tables);
        }
    }

    private static Collection<List<String>> grouped(List<String> paths, UnaryOperator<String> key) {
        return paths.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** One glob for the whole series, or else one for each folder's numbered files. */
    private List<ListedTable> united(List<String> series, Map<String, List<ListedTable>> byPath) {
        List<List<ListedTable>> run = Lists.map(series, path -> Maps.get(byPath, path));
        Collection<List<String>> parts = grouped(series, Series::numbered);
        Optional<List<ListedTable>> whole = Series.globs(series).stream()
                .flatMap(glob -> merged(glob, run).stream())
                .findFirst();
        if (parts.size() == 1) {
            return whole.orElseGet(() -> run.stream().flatMap(List::stream).toList());
        }
        // Folders such as v1 and v2 may hold copies.
        String doubt = Counts.of(series.size(), "file") + " with the same columns, from " + series.get(0) + " to "
                + series.get(series.size() - 1) + ", are read as one table. Check that none repeats the others.";
        return whole.map(tables -> Lists.map(tables, table -> Headers.warned(table, doubt)))
                .orElseGet(() -> parts.stream()
                        .flatMap(part -> united(part, byPath).stream())
                        .toList());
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

    /** The tables of several files under one glob, if each file has the same ones. */
    private Optional<List<ListedTable>> merged(String glob, List<List<ListedTable>> run) {
        List<ListedTable> first = run.get(0);
        if (run.size() == 1
                || run.stream()
                                .map(tables -> Lists.map(tables, Headers::reading))
                                .distinct()
                                .count()
                        > 1) {
            return Optional.empty();
        }
        List<ListedTable> merged =
                Lists.map(first, table -> table.at(first.size() == 1 ? stem(glob) : table.name(), glob));
        return Optional.of(merged)
                .filter(any -> merged.stream()
                        .map(headers::of)
                        .allMatch(columns -> columns.size() == run.size()
                                && Set.copyOf(columns).size() == 1));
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
                XmlTable.likelyRows(file, Headers.spec(path, ReadOptions.NONE.withEncoding(encoding), List.of()));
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
                    file,
                    Headers.spec(path, ReadOptions.NONE.within(Optional.of("*"), Optional.empty()), List.of()),
                    sheet -> {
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
                + ", which are read as one table. Check that none repeats or sums up the others."
                + (glob.startsWith("{") ? " A new sheet is read only once `sheet` lists it." : "");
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
            List<List<String>> columns = headers.of(sheet);
            SourceSpec reading = Headers.reading(ListedTable.file("", path, Optional.empty(), sheet.detected()));
            alike.computeIfAbsent(
                            columns.isEmpty() || TotalWords.namesSummary(sheet.name())
                                    ? List.of(sheet)
                                    : List.of(columns, reading),
                            any -> new ArrayList<>())
                    .add(sheet);
        }
        List<String> all = Lists.map(sheets, ListedTable::name);
        List<ListedTable> tables = new ArrayList<>();
        for (List<ListedTable> group : alike.values()) {
            List<String> names = Lists.map(group, ListedTable::name);
            Optional<String> glob = Stream.of(
                            "*",
                            Series.numbered(names.get(0)),
                            Series.shape(names.get(0)),
                            names.get(0).replaceFirst("^\\p{L}+", "*"),
                            names.get(0).replaceFirst("[\\p{L}\\d]+$", "*"))
                    .filter(guess -> names.size() > 1
                            && Lists.filter(all, Glob.ofNames(guess).asMatchPredicate())
                                    .equals(names))
                    .findFirst()
                    .or(() -> listed(names));
            tables.addAll(glob.map(found ->
                            List.of(stack(path, found, names, group.get(0).detected())))
                    .orElse(group));
        }
        return tables;
    }

    /** Months that no wildcard picks are named one by one. */
    private static Optional<String> listed(List<String> names) {
        boolean series =
                names.size() > 1 && names.stream().map(Series::shape).distinct().count() == 1;
        return series && names.stream().noneMatch(name -> name.contains(","))
                ? Optional.of("{" + String.join(",", names) + "}")
                : Optional.empty();
    }

    private ListedTable.DetectedOptions layout(DataFile file, Optional<String> sheet) {
        return FileProbe.of(file, sheet, encoding);
    }

    private static String stem(String path) {
        return EXTENSION.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceFirst("");
    }
}
