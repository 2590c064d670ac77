package dev.loadstar.sources.csv;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.ReadOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** A file's characters, in the encoding that its byte order mark or the model names. */
record CsvText(DataFile file, BufferedReader reader, Charset charset) implements AutoCloseable {
    /** Replaces undecodable bytes, so that their row can be named. It is a lone surrogate, which no valid text has. */
    static final char UNDECODED = '\uD800';

    static CsvText open(DataFile file, ReadOptions options) {
        InputStream content = file.open();
        try {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(content)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = bytes.hasBOM()
                    ? Charset.forName(bytes.getBOMCharsetName())
                    : options.encoding().orElse(StandardCharsets.UTF_8);
            Reader reader = new InputStreamReader(
                    bytes,
                    charset.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(UNDECODED)));
            return new CsvText(file, new BufferedReader(reader), charset);
        } catch (IOException e) {
            IOUtils.closeQuietly(content);
            throw file.unreadable(e);
        }
    }

    /** The next line with its end, cut off at {@code longest} characters; empty after the last. */
    String line(int longest) {
        try {
            return line(reader, longest);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    static String line(BufferedReader reader, int longest) throws IOException {
        StringBuilder line = new StringBuilder();
        int letter = 0;
        while (letter != '\n' && letter != '\r' && line.length() < longest && (letter = reader.read()) >= 0) {
            line.append((char) letter);
        }
        if (letter == '\r') {
            reader.mark(1);
            if (reader.read() == '\n') {
                line.append('\n');
            } else {
                reader.reset();
            }
        }
        return line.toString();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(reader);
    }
}
