package dev.loadstar.sources.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.spi.source.SourceSpec;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A JSON input as characters, with its size limits and its error messages. */
record JsonText(JsonInput file, SourceSpec spec) {
    static final int LONGEST_ROW = 1 << 24;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int DEEPEST = 200;
    private static final int LINES_SAMPLED = 100;

    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxStringLength(LONGEST_ROW)
                    .build())
            .build();

    int skipped() {
        return spec.options().skip().orElse(0);
    }

    /** The text after the byte order mark and the skipped lines. */
    Reader open() throws IOException {
        // A reader takes 8 KB at a time, and asks after each how much is left: three system calls.
        InputStream bytes = new BufferedInputStream(file.content().get(), BUFFER_BYTES) {
            @Override
            public synchronized int available() {
                return 0;
            }
        };
        Reader reader =
                new BufferedReader(new InputStreamReader(bytes, charset().newDecoder()));
        try {
            reader.mark(1);
            if (reader.read() != '\uFEFF') {
                reader.reset();
            }
            int left = skipped();
            while (left > 0 && line(reader) != null) {
                left--;
            }
            return reader;
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    private Charset charset() {
        return spec.options().encoding().orElse(StandardCharsets.UTF_8);
    }

    /** The next line, or null after the last. */
    @Nullable
    String line(Reader reader) throws IOException {
        StringBuilder line = new StringBuilder();
        int letter = reader.read();
        for (; letter >= 0 && letter != '\n'; letter = reader.read()) {
            if (line.length() == LONGEST_ROW) {
                throw new StreamConstraintsException("a line is longer than " + Counts.of(LONGEST_ROW, "character"));
            }
            line.append((char) letter);
        }
        return letter < 0 && line.isEmpty() ? null : line.toString();
    }

    /** Whether the file has an object on each line, so that one malformed line need not spoil the others. */
    boolean hasLines() {
        int lines = 0;
        int objects = 0;
        try (Reader reader = open()) {
            for (String line = line(reader); line != null && lines < LINES_SAMPLED; line = line(reader)) {
                if (lines == 0 && line.strip().startsWith("[")) {
                    return false;
                }
                lines += line.isBlank() ? 0 : 1;
                objects += isObject(line) ? 1 : 0;
            }
        } catch (IOException e) {
            // The caller already has an error to report, with its position.
            return false;
        }
        return objects > 0 && (file.isLines() || objects * 2 >= lines);
    }

    private static boolean isObject(String line) {
        try (JsonParser parser = FACTORY.createParser(line)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    /** Where and why text is not JSON, for a parser that began after so many lines. */
    String describe(JsonProcessingException e, long linesBefore) {
        JsonLocation at = e.getLocation();
        String place = at == null ? "" : " at line " + (linesBefore + at.getLineNr()) + ", column " + at.getColumnNr();
        // The parser quotes the text, which may be that of an excluded column.
        if (spec.hidesColumns()) {
            return "malformed JSON" + place;
        }
        String reason = e instanceof JsonEOFException || e.getOriginalMessage().startsWith("Unexpected end-of-input")
                ? "it ends in the middle of a value"
                : e.getOriginalMessage()
                        .replaceFirst("(?s)(: enable `| \\(for \\w+ starting| \\(not recognized).*", "");
        return "malformed JSON" + place + ": " + reason;
    }

    LoadstarException failure(IOException e) {
        if (e instanceof StreamConstraintsException limit) {
            return pastLimit(limit.getOriginalMessage().replaceFirst(", from `[^`]*`", "") + ".");
        }
        if (e instanceof JsonProcessingException malformed) {
            return Fault.DATA.failure(file.name() + " has " + describe(malformed, skipped())
                    + ".\nMend the file; if it is of another kind, give its `format`.");
        }
        if (e instanceof CharacterCodingException) {
            return Fault.DATA.failure(file.name() + " has bytes that are not " + charset() + ". Give source '"
                    + spec.name() + "' the file's `encoding`, such as windows-1252 or utf-16.");
        }
        return file.unreadable().apply(e);
    }

    LoadstarException pastLimit(String why) {
        return Fault.DATA.failure(file.name() + " is past a limit: " + why);
    }
}
