package dev.loadstar.sources.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadstar.sources.json.Flattener.Entry;
import dev.loadstar.sources.json.Flattener.Part;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows. */
final class JsonRows implements Closeable {
    /**
     * A row's cells.
     *
     * @param problem why it is no row, if so
     * @param rawText the text of a malformed line
     */
    record Row(
            List<Entry> entries,
            @Nullable String problem,
            @Nullable String rawText) {}

    private final JsonText text;
    private final Flattener flattener;
    private final Reader reader;

    /** The parser of the whole file; none if each line is parsed alone. */
    private final @Nullable JsonParser whole;

    /** A second parser, behind {@link #whole}, that streams a long array once the fields after the array are known. */
    private @Nullable JsonParser arrayParser;

    private Part parent = new Part();
    private Iterator<Part> elements = Collections.emptyIterator();
    private long lineNumber;

    JsonRows(JsonText text, Flattener flattener, boolean byLine) throws IOException {
        this.text = text;
        this.flattener = flattener;
        reader = text.open();
        whole = byLine ? null : JsonText.FACTORY.createParser(reader);
        lineNumber = text.skipped();
    }

    /** The next row, or null after the last. */
    @Nullable
    Row next() throws IOException {
        Row row = nextElement();
        if (row != null) {
            return row;
        }
        return whole == null ? nextLine() : nextValue(whole);
    }

    private @Nullable Row nextValue(JsonParser parser) throws IOException {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && parser.getParsingContext().getParent().inRoot())) {
            token = parser.nextToken();
        }
        if (token == null) {
            return null;
        }
        if (token != JsonToken.START_OBJECT) {
            long line = lineNumber + parser.currentTokenLocation().getLineNr();
            String rawText = token.isScalarValue() ? parser.getText() : null;
            parser.skipChildren();
            return new Row(List.of(), "the value at line " + line + " is not a JSON object", rawText);
        }
        return begin(flattener.read(parser, flattener.root, true));
    }

    private @Nullable Row nextLine() throws IOException {
        String line;
        do {
            line = text.line(reader);
            lineNumber++;
        } while (line != null && line.isBlank());
        if (line == null) {
            return null;
        }
        try (JsonParser parser = JsonText.FACTORY.createParser(line.stripTrailing())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return new Row(List.of(), "the value at line " + lineNumber + " is not a JSON object", line);
            }
            Part object = flattener.read(parser, flattener.root, false);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more follows the line's object");
            }
            return begin(object);
        } catch (JsonParseException e) {
            return new Row(List.of(), text.describe(e, lineNumber - 1), line);
        }
    }

    private Row begin(Part object) throws IOException {
        parent = object;
        elements = object.elements.iterator();
        if (object.streamed != null) {
            if (arrayParser == null) {
                arrayParser = JsonText.FACTORY.createParser(text.open());
            }
            JsonToken token;
            do {
                token = arrayParser.nextToken();
            } while (token != null
                    && (token != JsonToken.START_ARRAY
                            || arrayParser.currentTokenLocation().getCharOffset() != object.streamedOffset));
        }
        Row first = nextElement();
        return first == null ? new Row(object.entries, null, null) : first;
    }

    private @Nullable Row nextElement() throws IOException {
        if (parent.streamed != null && arrayParser != null) {
            JsonToken token = arrayParser.nextToken();
            if (token != null && token != JsonToken.END_ARRAY) {
                return joined(flattener.read(arrayParser, parent.streamed, false));
            }
            parent.streamed = null;
        }
        return elements.hasNext() ? joined(elements.next()) : null;
    }

    private Row joined(Part element) {
        element.entries.addAll(parent.entries);
        return new Row(element.entries, null, null);
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            if (arrayParser != null) {
                arrayParser.close();
            }
        }
    }
}
