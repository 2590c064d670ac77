package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.FromPaths;
import dev.loadstar.sources.file.LocalFiles;
import dev.loadstar.sources.xlsx.XlsxTable;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that init finds: each file, each sheet, and each run of numbered files with the same columns. */
record FileListing(SourceContext context) {
    private static final Pattern EXTENSION =
            Pattern.compile("(?i)\\.(?:(?:csv|txt|tsv|tab|json|jsonl|ndjson)(?:\\.gz)?|xlsx|parquet)$");

    /** A number or a date in a path's last part. */
    private static final Pattern SERIAL = Pattern.compile("\\d(?:[\\d_-]*\\d)?(?=[^/]*$)");

    List<ListedTable> of(List<Path> files) {
        Map<String, List<String>> runs = new LinkedHashMap<>();
        for (Path file : files) {
            if (EXTENSION.matcher(file.toString()).find()) {
                String path = FromPaths.modelPath(file, context.project());
                runs.computeIfAbsent(SERIAL.matcher(path).replaceAll("*"), glob -> new ArrayList<>())
                        .add(path);
            }
        }
        List<ListedTable> tables = new ArrayList<>();
        runs.forEach((glob, paths) -> {
            List<ListedTable> each =
                    paths.stream().flatMap(path -> tablesIn(path).stream()).toList();
            if (paths.size() > 1 && each.size() == paths.size() && areOneTable(glob, each)) {
                tables.add(ListedTable.file(
                        stem(glob), glob, Optional.empty(), shared(each).orElseThrow()));
            } else {
                tables.addAll(each);
            }
        });
        return tables;
    }

    /** The options that all files need. Empty if they differ: skipping a footer that a file lacks loses a row. */
    private static Optional<ListedTable.DetectedOptions> shared(List<ListedTable> files) {
        ListedTable.DetectedOptions first = files.get(0).detected();
        return Optional.of(first)
                .filter(any -> files.stream()
                        .map(ListedTable::detected)
                        .allMatch(other -> other.layout().equals(first.layout())
                                && other.skip().equals(first.skip())
                                && other.names().equals(first.names())));
    }

    private boolean areOneTable(String glob, List<ListedTable> files) {
        ListedTable.DetectedOptions layout = shared(files).orElse(null);
        if (layout == null) {
            return false;
        }
        ReadOptions framed = ReadOptions.NONE.with(layout.layout());
        SourceSpec spec = spec(glob, layout.skip().map(framed::withSkip).orElse(framed), layout.names());
        try (Source source = new FileSource(spec, context, new LocalFiles(spec, glob, context.project())::files)) {
            List<Unit> units = source.units(List.of());
            Stream<List<String>> headers = units.stream()
                    .map(unit -> source.describe(unit).stream()
                            .map(field -> Names.loose(field.name()))
                            .sorted()
                            .toList());
            return units.size() == files.size() && headers.distinct().count() == 1;
        } catch (LoadstarException unreadable) {
            // Each is then staged alone, which names the one at fault.
            return false;
        }
    }

    private List<ListedTable> tablesIn(String path) {
        List<String> sheets = path.toLowerCase(Locale.ROOT).endsWith(".xlsx") ? sheetsOf(path) : List.of();
        return sheets.size() > 1
                ? Lists.map(
                        sheets,
                        sheet -> ListedTable.file(sheet, path, Optional.of(sheet), layout(path, Optional.of(sheet))))
                : List.of(ListedTable.file(stem(path), path, Optional.empty(), layout(path, Optional.empty())));
    }

    private ListedTable.DetectedOptions layout(String path, Optional<String> sheet) {
        FileFormat format = DataFile.formatOf(spec(path, ReadOptions.NONE, List.of()), path, path);
        return FileProbe.of(new DataFile(path, context.project().resolve(path), format), sheet);
    }

    private static SourceSpec spec(String path, ReadOptions options, List<String> names) {
        return new SourceSpec("files", new Origin.Local(path), options, names, false, false);
    }

    private List<String> sheetsOf(String path) {
        try {
            return XlsxTable.sheets(new DataFile(path, context.project().resolve(path), FileFormat.XLSX));
        } catch (LoadstarException damaged) {
            // Staging it says what is wrong, as for any other file.
            return List.of();
        }
    }

    private static String stem(String path) {
        return EXTENSION.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceFirst("");
    }
}
