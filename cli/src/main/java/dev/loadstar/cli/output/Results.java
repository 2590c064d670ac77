package dev.loadstar.cli.output;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** Standard output, or a text file. Unlike a {@code PrintStream}, it does not hide that a write failed. */
public final class Results {
    private static final int BUFFER = 1 << 16;

    private final Writer writer;
    private final Style style;
    private final String name;

    /** The reader closed the pipe, as {@code head} does: it has what it wanted. */
    public static final class ReaderGone extends RuntimeException {}

    public Results(OutputStream stream, Style style, String name) {
        this.name = name;
        this.writer = new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), BUFFER);
        this.style = style;
    }

    public Style style() {
        return style;
    }

    public void text(String text) {
        try {
            writer.write(text);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void line(String line) {
        text(line);
        text("\n");
    }

    /** The closing line of a command that went well. */
    public void success(String line) {
        line(style.paint(Style.Ink.GREEN, Printable.oneLine(line)));
    }

    public void json(Object value) {
        data(Json.write(value) + "\n");
    }

    /** Text for a program to read, which is exact unless a terminal would take it for commands. */
    public void data(String text) {
        text(style.terminal() ? Printable.lines(text) : text);
    }

    public void flush() {
        try {
            writer.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(IOException cause) {
        // Java gives EPIPE no class of its own; the start script's locale keeps its text in English.
        return "Broken pipe".equals(cause.getMessage())
                ? new ReaderGone()
                : Fault.ENVIRONMENT.failure("Cannot write to " + name + ": " + cause.getMessage(), cause);
    }
}
