package dev.loadstar.sources;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.csv.CsvTable;
import dev.loadstar.sources.file.Archives;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.WebPage;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.sources.layout.IgnoredOptions;
import dev.loadstar.sources.layout.Reshaped;
import dev.loadstar.sources.parquet.ParquetTable;
import dev.loadstar.sources.table.FastRead;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.UntypedFields;
import dev.loadstar.sources.typing.CarefulRead;
import dev.loadstar.sources.typing.NotationScan;
import dev.loadstar.sources.xlsx.Sheets;
import dev.loadstar.sources.xml.XmlTable;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.StagedUnit;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A source whose units are files. */
final class FileSource implements Source {
    /** About where copying a file's rows begins to cost more than a load of their own. */
    private static final int SMALL_BYTES = 1 << 18;

    private static final Object ONE_WORKBOOK = new Object();

    private final SourceSpec spec;
    private final SourceContext context;
    private final Function<Archives, List<DataFile>> location;
    private final Archives archives;
    private final Map<String, DataFile> files = new LinkedHashMap<>();
    private final Set<String> staged = new HashSet<>();
    private final Map<Unit, RawTable> tables = new HashMap<>();

    /** By unit and columns, so that asking for conventions and then reading scans a file once. */
    private final Map<List<Object>, NotationScan> scans = new HashMap<>();

    FileSource(SourceSpec spec, SourceContext context, Function<Archives, List<DataFile>> location) {
        this.spec = spec;
        this.context = context;
        this.location = location;
        archives = new Archives(spec, context.progress());
    }

    @Override
    public List<Unit> units(List<Unit> known) {
        files.clear();
        known.forEach(unit -> staged.add(unit.name()));
        location.apply(archives).forEach(file -> files.put(file.name(), file));
        return FileVersions.current(files.values(), known);
    }

    @Override
    public boolean continues(Unit unit, Unit earlier) {
        return FileVersions.continues(file(unit), unit, earlier);
    }

    @Override
    public boolean isCutShort(Unit unit, Unit earlier) {
        FileFormat format = file(unit).format();
        return !Set.of(FileFormat.PARQUET, FileFormat.XLSX, FileFormat.XML).contains(format)
                && FileVersions.isCutShort(unit, earlier);
    }

    @Override
    public boolean isSmall(Unit unit) {
        return FileVersions.size(unit) <= SMALL_BYTES;
    }

    @Override
    public List<Field> describe(Unit unit) {
        return table(unit).fields();
    }

    /** An emptied file keeps its columns, so that it is reported as lost rows and not as a mistake in the model. */
    @Override
    public List<Field> describe(Unit unit, StagedUnit previous) {
        if (!isEmptied(unit)) {
            return describe(unit);
        }
        return UntypedFields.add(previous.fields(), spec.declared().stream());
    }

    /** Whether a file that was staged before now has no rows, and does not show its columns or their types. */
    private boolean isEmptied(Unit unit) {
        if (!staged.contains(unit.name())) {
            return false;
        }
        FileFormat format = file(unit).format();
        if (format == FileFormat.CSV || format == FileFormat.TSV) {
            return FileVersions.isBlank(file(unit), unit);
        }
        RawTable table = table(unit);
        if (table.fields().stream().anyMatch(field -> field.type().isPresent())) {
            return false;
        }
        try (Records records = table.records(Set.of())) {
            return records.next() == null;
        }
    }

    /** Stands in for an emptied file, which may lack even a header. */
    private record EmptyTable(List<Field> fields) implements RawTable {
        static RawTable covering(List<Mapping> columns) {
            int last =
                    columns.stream().flatMap(column -> column.field().stream()).reduce(0, Math::max);
            return new EmptyTable(IntStream.rangeClosed(0, last)
                    .mapToObj(field -> Field.of("column" + field, Type.TEXT))
                    .toList());
        }

        @Override
        public Records records(Set<Integer> wanted) {
            return () -> null;
        }
    }

    @Override
    public Read open(Unit unit, List<Mapping> columns, ReadMode mode) {
        DataFile file = file(unit);
        RawTable table = isEmptied(unit) ? EmptyTable.covering(columns) : table(unit);
        Runnable verify = () -> FileVersions.verify(file, unit);
        if (mode == ReadMode.FAST
                && columns.stream()
                        .flatMap(column -> column.convention().stream())
                        .noneMatch(Convention.DECIMAL_COMMA::equals)) {
            Optional<FastRows> rows = table.fastRows(columns, context.timezone());
            if (rows.isPresent()) {
                return new FastRead(rows.get(), table, verify);
            }
        }
        NotationScan scan = scans.computeIfAbsent(
                List.of(unit, Lists.map(columns, Mapping::column)), any -> new NotationScan(table, spec.options()));
        return new CarefulRead(spec, file.name(), table, scan, columns, context.timezone(), verify);
    }

    @Override
    public Map<String, Convention.Use> conventions(Unit unit, List<Mapping> columns) {
        try (Read read = open(unit, columns, ReadMode.CAREFUL)) {
            return read.conventions();
        }
    }

    private RawTable table(Unit unit) {
        return tables.computeIfAbsent(unit, unused -> tableOf(file(unit)));
    }

    private RawTable tableOf(DataFile file) {
        requireReadable(file);
        return switch (file.format()) {
            case CSV, TSV -> Reshaped.of(new CsvTable(file, spec), file.name(), spec);
            case PARQUET -> new ParquetTable(file, spec);
            case JSON, JSONL -> new JsonTable(file, spec, files.values());
            case XML -> XmlTable.of(file, spec, files.values());
            case XLSX -> workbook(file);
        };
    }

    /** Sources are scanned side by side, and the heap may not hold the shared texts of several workbooks. */
    private RawTable workbook(DataFile file) {
        synchronized (ONE_WORKBOOK) {
            return Sheets.read(file, spec, sheet -> Reshaped.of(sheet, file.name(), spec));
        }
    }

    /** Refuses a saved web page that poses as a data file, and options that the file's format would ignore. */
    private void requireReadable(DataFile file) {
        FileFormat format = file.format();
        if (WebPage.is(file)) {
            throw Fault.DATA.failure(
                    file.name() + " is a page of HTML, not " + format.name() + ": perhaps a login, an error or a"
                            + " preview was saved in its place. Download or export the file again.");
        }
        IgnoredOptions.refuse(file, spec);
    }

    private DataFile file(Unit unit) {
        return Objects.requireNonNull(files.get(unit.name()), "a unit that units() did not list");
    }

    @Override
    public void close() {
        tables.clear();
        scans.clear();
        archives.close();
    }
}
