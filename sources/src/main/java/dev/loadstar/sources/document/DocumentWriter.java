package dev.loadstar.sources.document;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.table.TypedCell;
import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Writes documents as JSON Lines. A value of a type that JSON lacks is a string that begins with a mark and its kind. */
public final class DocumentWriter {
    private static final String MARK = "\0";
    private static final Pattern OFFSET = Pattern.compile("(Z|[+-]\\d\\d:\\d\\d)$");
    private static final int DOCUMENTS_PER_REPORT = 10_000;

    private final JsonGenerator json;
    private final Progress progress;
    private long count;

    DocumentWriter(OutputStream output, Progress progress) throws IOException {
        json = new JsonFactoryBuilder().rootValueSeparator("\n").build().createGenerator(output);
        this.progress = progress;
    }

    /** The value that was written as this string. */
    static TypedCell cell(String string) {
        if (!string.startsWith(MARK)) {
            return TypedCell.text(string);
        }
        int colon = string.indexOf(':');
        TypedCell.Kind kind = TypedCell.Kind.valueOf(string.substring(MARK.length(), colon));
        String value = string.substring(colon + 1);
        // As text, an instant is its local time.
        return new TypedCell(
                kind, kind == TypedCell.Kind.TIMESTAMP ? OFFSET.matcher(value).replaceFirst("") : value, value);
    }

    /** For everything but strings. */
    public JsonGenerator json() {
        return json;
    }

    public void text(String text) throws IOException {
        if (text.startsWith(MARK)) {
            typed(TypedCell.Kind.TEXT, text);
        } else {
            json.writeString(text);
        }
    }

    public void typed(TypedCell.Kind kind, String value) throws IOException {
        json.writeString(MARK + kind.name() + ":" + value);
    }

    /** Copies the value that the parser is at, its numbers as they are written. */
    public void copy(JsonParser parser) throws IOException {
        int depth = 0;
        do {
            JsonToken token = parser.currentToken();
            if (token.isNumeric()) {
                json.writeNumber(parser.getText());
            } else if (token == JsonToken.VALUE_STRING) {
                text(parser.getText());
            } else {
                json.copyCurrentEvent(parser);
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            }
        } while (depth > 0 && parser.nextToken() != null);
    }

    /** To be called after each document. */
    public void endDocument() {
        Cancellation.check();
        if (++count % DOCUMENTS_PER_REPORT == 0) {
            progress.advanced(count, OptionalLong.empty(), Progress.Measure.ROWS);
        }
    }

    public long count() {
        return count;
    }
}
