package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.Locale;
import java.util.Set;

/** Refuses the options of a layout that mean nothing in a file's format. */
public final class IgnoredOptions {
    private static final Set<String> FOR_TEXT = Set.of("escape", "comment", "widths", "short_rows");
    private static final Set<String> FOR_SHEETS_TOO = Set.of("header_rows", "trim", "fill_down", "unpivot");

    private IgnoredOptions() {}

    public static void refuse(DataFile file, SourceSpec spec) {
        if (file.format() == FileFormat.CSV || file.format() == FileFormat.TSV) {
            return;
        }
        LayoutOptions layout = spec.options().layout();
        boolean sheet = file.format() == FileFormat.XLSX;
        if (!sheet && (!layout.hasHeader() || layout.footerRows() > 0)) {
            throw refusal("`header` and `skip_footer` are for CSV, TSV and xlsx", "them", file, spec);
        }
        for (String option : layout.given().keySet()) {
            if (FOR_TEXT.contains(option)) {
                throw refusal("`" + option + "` is for CSV and TSV", "it", file, spec);
            }
            if (!sheet && FOR_SHEETS_TOO.contains(option)) {
                throw refusal("`" + option + "` is for CSV, TSV and xlsx", "it", file, spec);
            }
        }
    }

    private static LoadstarException refusal(String rule, String pronoun, DataFile file, SourceSpec spec) {
        return Fault.MODEL.failure(
                rule + ", and " + file.name() + " is " + file.format().name().toLowerCase(Locale.ROOT) + ". Remove "
                        + pronoun + " from source '" + spec.name() + "'.");
    }
}
