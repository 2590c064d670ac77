package dev.loadstar.sources;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.WebPage;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.Locale;

/** Refuses a saved web page that poses as a data file, and options that the file's format would ignore. */
public final class Suitability {
    private Suitability() {}

    public static void check(DataFile file, SourceSpec spec) {
        FileFormat format = file.format();
        if (WebPage.is(file)) {
            throw new LoadstarException(
                    Fault.DATA,
                    file.name() + " is a page of HTML, not " + format.name() + ": perhaps a login, an error or a"
                            + " preview was saved in its place. Download or export the file again.");
        }
        LayoutOptions layoutOptions = spec.options().layout();
        boolean text = format == FileFormat.CSV || format == FileFormat.TSV;
        if (!text && format != FileFormat.XLSX && (!layoutOptions.hasHeader() || layoutOptions.footerRows() > 0)) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "`header` and `skip_footer` are for CSV, TSV and xlsx, and " + file.name() + " is "
                            + format.name().toLowerCase(Locale.ROOT) + ". Remove them from source '" + spec.name()
                            + "'.");
        }
    }
}
