package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.csv.CsvTable;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.LayoutException;
import dev.loadstar.sources.layout.Survey;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.xlsx.Sheets;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a file's options for init. It reads the file, applies what each {@link LayoutException} suggests, and then tries
 * the options that the rows hint at, keeping those that read it better.
 */
final class FileProbe {
    private static final int MOST_TRIES = 8;
    private static final int MOST_TITLES = 30;

    /**
     * The file under some options.
     *
     * @param names for the cells of a file without a header
     * @param findings why it has those options
     */
    private record Reading(
            ReadOptions options, List<String> names, List<String> findings, List<String> warnings, Survey survey) {
        LayoutOptions layout() {
            return options.layout();
        }

        boolean isUnquoted() {
            return layout().quoteMark() == LayoutOptions.NO_QUOTE;
        }

        boolean hasFewerMalformed(Reading other) {
            return survey.malformed() < other.survey.malformed();
        }
    }

    private final DataFile file;

    /** Whether it reads only the first rows. */
    private final boolean brief;

    private FileProbe(DataFile file, boolean brief) {
        this.brief = brief;
        this.file = file;
    }

    /** If no option helps it gives the usual ones, and staging the file then names the fault. */
    static ListedTable.DetectedOptions of(DataFile file, Optional<String> sheet, Optional<Charset> named) {
        Optional<Charset> encoding =
                named.filter(any -> file.format() != FileFormat.XLSX && file.format() != FileFormat.PARQUET);
        ListedTable.DetectedOptions usual = ListedTable.DetectedOptions.usual(encoding);
        if (!Set.of(FileFormat.CSV, FileFormat.TSV, FileFormat.XLSX).contains(file.format())) {
            return usual;
        }
        FileProbe probe = new FileProbe(file, false);
        return probe.best(ReadOptions.NONE.within(sheet, Optional.empty()).withEncoding(encoding))
                .map(probe::detected)
                .orElse(usual);
    }

    private Optional<Reading> best(ReadOptions plain) {
        return split(plain)
                .map(this::withComments)
                .map(reading -> belowTitles(reading, plain))
                .map(this::padded)
                .map(this::withGroupNames)
                // Without even rows, `quote: none` was no remedy.
                .filter(reading -> !reading.isUnquoted() || reading.survey().malformed() == 0);
    }

    private Optional<Reading> split(ReadOptions plain) {
        Optional<Reading> first = read(plain, List.of(), List.of());
        if (file.format() == FileFormat.XLSX
                || first.filter(found -> !found.isUnquoted() && !found.survey().hasMalformedEscapes())
                        .isPresent()) {
            return first;
        }
        return read(
                        plain.with(plain.layout().lines().withEscape('\\')),
                        List.of(),
                        List.of(file.name() + " has backslashes before quotes or delimiters."))
                .filter(escaped -> !escaped.isUnquoted()
                        && first.map(other -> other.isUnquoted() || escaped.hasFewerMalformed(other))
                                .orElse(true))
                .or(() -> first);
    }

    private Reading withComments(Reading reading) {
        if (!reading.survey().hasMalformedComments()) {
            return reading;
        }
        // A row such as #1001 that has all of its cells is no comment.
        return reread(
                        reading,
                        reading.layout().with(reading.layout().lines().withComment('#')),
                        "has lines that begin with #.")
                .filter(other -> other.survey().rows() - other.survey().malformed()
                        == reading.survey().rows() - reading.survey().malformed())
                .orElse(reading);
    }

    /** Titles that were taken for the header leave most rows malformed, or seem to be a header of many rows. */
    private Reading belowTitles(Reading reading, ReadOptions plain) {
        if (2 * reading.survey().malformed() <= reading.survey().rows()
                && reading.layout().headerHeight() <= 2) {
            return reading;
        }
        for (int skip = 1; skip <= MOST_TITLES; skip++) {
            Optional<Reading> below = new FileProbe(file, true)
                    .read(
                            plain.withSkip(skip),
                            List.of(),
                            List.of(file.name() + " has " + Counts.of(skip, "line") + " above its header."));
            Reading even = below.filter(other -> other.layout().headerRows().isEmpty()
                            && 10 * other.survey().malformed() < other.survey().rows())
                    .orElse(null);
            if (even != null) {
                // One narrow line above rows of words may be their true header.
                boolean isHeader = even.layout().hasHeader()
                        && (even.survey().hasValues()
                                || (skip > 1
                                        && even.survey().width()
                                                > reading.survey().width()));
                if (isHeader) {
                    return read(even.options(), List.of(), even.findings()).orElse(reading);
                }
                if (even.survey().malformed() == 0) {
                    break;
                }
            }
        }
        return reading;
    }

    private Reading padded(Reading reading) {
        return reading.survey().lacksOnlyLastCells()
                ? reread(
                                reading,
                                reading.layout().with(reading.layout().lines().padded()),
                                "has rows that lack their last cells.")
                        .orElse(reading)
                : reading;
    }

    /** Names that repeat may be told apart by a line above them, which was taken for a title. */
    private Reading withGroupNames(Reading reading) {
        if (reading.survey().hasDistinctNames() || reading.layout().headerRows().isPresent()) {
            return reading;
        }
        return reread(reading, reading.layout().withHeaderRows(2), "has names that only the line above tells apart.")
                .filter(other -> other.survey().hasDistinctNames()
                        && other.survey().rows() == reading.survey().rows())
                .orElse(reading);
    }

    private ListedTable.DetectedOptions detected(Reading reading) {
        LayoutOptions layout = reading.layout();
        List<String> findings = new ArrayList<>(reading.findings());
        List<String> labels = reading.survey().groupLabels();
        if (!labels.isEmpty()) {
            findings.add(file.name() + " has " + String.join(", ", labels) + " only on the first row of each group.");
            layout = layout.with(layout.rows().withFillDown(labels));
        }
        List<String> warnings = new ArrayList<>(reading.warnings());
        reading.survey()
                .besidePeriods()
                .ifPresent(keep -> warnings.add(file.name()
                        + " has a column for each period. For a row for each, replace their types with those of two new columns, and give its source `unpivot: {keep: "
                        + keep.stream().map(Names::snakeCase).toList() + ", into: [period, value]}`."));
        return new ListedTable.DetectedOptions(reading.options().with(layout), reading.names(), findings, warnings);
    }

    private Optional<Reading> reread(Reading reading, LayoutOptions layout, String finding) {
        return read(
                reading.options().with(layout),
                reading.names(),
                Lists.concat(reading.findings(), List.of(file.name() + " " + finding)));
    }

    /** Reads the file, and again with each option that a refusal suggests. */
    private Optional<Reading> read(ReadOptions given, List<String> givenNames, List<String> known) {
        ReadOptions options = given;
        List<String> names = givenNames;
        List<String> findings = new ArrayList<>(known);
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            try {
                RawTable table = table(options, names);
                if (options.layout().quote().isPresent() || !hasNamesInApostrophes(table)) {
                    Survey survey = new Survey(table, brief);
                    return Optional.of(new Reading(options, names, findings, table.warnings(), survey));
                }
                findings.add(file.name() + " has its cells between apostrophes.");
                options = options.with(options.layout().withQuote('\''));
            } catch (LayoutException e) {
                findings.add(e.finding());
                options = e.suggestedOptions();
                if (!options.layout().hasHeader() && names.isEmpty()) {
                    names = Lists.generate(e.cells(), cell -> "column_" + (cell + 1));
                }
            } catch (LoadstarException unreadable) {
                break;
            }
        }
        return Optional.empty();
    }

    private RawTable table(ReadOptions options, List<String> names) {
        SourceSpec spec = new SourceSpec("files", new Origin.Local(file.name()), options, names, false, false);
        return file.format() == FileFormat.XLSX ? Sheets.read(file, spec, sheet -> sheet) : new CsvTable(file, spec);
    }

    private static boolean hasNamesInApostrophes(RawTable table) {
        return table.delimiter().isPresent()
                && table.fields().stream().allMatch(field -> field.name().matches("'.*'"));
    }
}
