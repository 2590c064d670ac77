package dev.loadstar.cli.output;

import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.ledger.Progress;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Standard error: progress, warnings and errors, with secrets masked. Safe for several threads. */
public final class Messages implements Progress {
    private static final String ERASE_LINE = "\r\033[K";
    private static final long NANOS_BETWEEN_LINES = Duration.ofSeconds(10).toNanos();

    private final PrintStream stream;
    private final Style style;
    private final Set<String> warnings = new HashSet<>();
    private String step = "";
    private long lastLine;
    private @Nullable ProgressBar bar;

    Messages(OutputStream stream, Style style) {
        this.stream = new PrintStream(stream, true, StandardCharsets.UTF_8);
        this.style = style;
    }

    @Override
    public synchronized void started(String step) {
        endBar();
        this.step = printable(step);
        lastLine = System.nanoTime();
        if (style.redraws()) {
            bar = new ProgressBar(this.step, this::draw);
        }
    }

    @Override
    public synchronized void advanced(long done, OptionalLong total, Measure measure) {
        if (bar != null) {
            bar.advance(done, total, measure);
        } else if (!style.redraws() && System.nanoTime() - lastLine >= NANOS_BETWEEN_LINES) {
            lastLine = System.nanoTime();
            write(step + ": " + Amounts.of(done, total, measure));
        }
    }

    @Override
    public synchronized void finished(String step, Duration took) {
        endBar();
        if (!style.redraws()) {
            line(step + ": " + Amounts.seconds(took));
        }
    }

    /** Each warning is shown once, though it arrives both as it happens and in the ledger. */
    @Override
    public synchronized void warned(String message) {
        if (warnings.add(message)) {
            write(style.paint(Style.Ink.YELLOW, "warning: ")
                    + printable(message).replace("\n", "\n  "));
        }
    }

    public synchronized void error(String message) {
        endBar();
        write(style.paint(Style.Ink.RED, "error: ") + printable(message));
    }

    public synchronized void line(String text) {
        write(printable(text));
    }

    private void write(String line) {
        stream.print((bar == null ? "" : ERASE_LINE) + line + "\n");
    }

    private synchronized void draw(ProgressBar from, String picture) {
        if (from == bar) {
            // Wrapping is off while it is drawn, so that on a narrow terminal it stays one line.
            stream.print(ERASE_LINE + "\033[?7l" + picture + "\033[?7h");
        }
    }

    private void endBar() {
        if (bar != null) {
            bar.close();
            bar = null;
            stream.print(ERASE_LINE);
        }
    }

    private static String printable(String text) {
        return Printable.lines(Secrets.mask(text));
    }
}
