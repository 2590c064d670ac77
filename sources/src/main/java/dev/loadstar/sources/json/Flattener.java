package dev.loadstar.sources.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.TypedCell;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns JSON values into cells, and learns the file's members on the way. */
final class Flattener {
    private static final int MOST_MEMBERS = 10_000;

    /** How many characters of an unnested array are buffered. A longer array is read a second time instead. */
    private static final int MOST_BUFFERED = 1 << 18;

    private static final int WEIGHT_OF_A_CELL = 16;

    /** Stands for an object in a declared column. Its members have cells of their own, and may be excluded. */
    private static final TypedCell OBJECT = TypedCell.text("{...}");

    record Entry(JsonPath member, TypedCell cell, boolean isObject) {}

    /** The cells of one object, or of one element of the unnested array. */
    static final class Part {
        final List<Entry> entries = new ArrayList<>();
        final List<Part> elements = new ArrayList<>();

        /** The array that was too long to hold, if any. */
        @Nullable
        JsonPath streamed;

        long streamedOffset;
        private long characters;
    }

    final JsonPath root = new JsonPath(null, "", false, List.of());
    private final JsonText text;
    private final Predicate<String> unnests;
    private int members;

    Flattener(JsonText text, Predicate<String> unnests) {
        this.text = text;
        this.unnests = unnests;
    }

    /** Reads the value that the parser is at. Unless {@code rereadable}, every unnested element is buffered. */
    Part read(JsonParser parser, JsonPath member, boolean rereadable) throws IOException {
        Part part = new Part();
        value(parser, member, part, rereadable);
        return part;
    }

    /** Learns the members that another found in a later piece of the file. */
    void addAll(Flattener later) {
        addAll(root, later.root);
    }

    private void addAll(JsonPath own, JsonPath later) {
        own.note(later);
        later.children.forEach((key, child) -> addAll(member(own, key), child));
    }

    private void value(JsonParser parser, JsonPath member, Part part, boolean rereadable) throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            cell(parser, member, part);
            return;
        }
        String key = parser.nextFieldName();
        if (text.file().hasOwnValues() && JsonInput.OWN_VALUE.equals(key)) {
            parser.nextToken();
            cell(parser, member, part);
            key = parser.nextFieldName();
        } else if (member.declared) {
            part.entries.add(new Entry(member, OBJECT, true));
        }
        // The parser could find a repeated key itself, but makes a hash set of each object's for that.
        BitSet seen = new BitSet();
        for (; key != null; key = parser.nextFieldName()) {
            JsonPath child = child(member, key);
            if (child.parent == member) {
                if (seen.get(child.place)) {
                    throw new JsonParseException(parser, "Duplicate field '" + key + "'");
                }
                seen.set(child.place);
            }
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_ARRAY && child.unnested) {
                unnest(parser, child, part, rereadable);
            } else if (token == JsonToken.START_OBJECT) {
                value(parser, child, part, rereadable);
            } else {
                cell(parser, child, part);
            }
        }
    }

    private void cell(JsonParser parser, JsonPath member, Part part) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return;
        }
        String written = token == JsonToken.START_ARRAY ? array(parser, member) : parser.getText();
        add(
                parser,
                part,
                member,
                switch (token) {
                    case VALUE_STRING -> text.file().cells().apply(written);
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> TypedCell.of(TypedCell.Kind.NUMBER, written);
                    case VALUE_TRUE, VALUE_FALSE -> TypedCell.of(TypedCell.Kind.BOOLEAN, written);
                    default -> TypedCell.text(written);
                });
    }

    private void add(JsonParser parser, Part part, JsonPath member, TypedCell cell) {
        part.entries.add(new Entry(member, cell, false));
        part.characters += cell.text().length();
        if (part.characters > JsonText.LONGEST_ROW) {
            throw text.pastLimit("the row at line " + parser.currentLocation().getLineNr() + " has more than "
                    + Counts.of(JsonText.LONGEST_ROW, "character") + ".");
        }
    }

    private JsonPath child(JsonPath parent, String key) {
        if (!text.file().nestsDottedKeys() || key.indexOf('.') < 0) {
            return member(parent, key);
        }
        JsonPath inner = parent;
        for (String step : key.split("\\.", -1)) {
            inner = member(inner, step);
        }
        return inner;
    }

    private JsonPath member(JsonPath parent, String key) {
        JsonPath child = parent.children.get(key);
        if (child == null) {
            if (++members > MOST_MEMBERS) {
                throw text.pastLimit("it has more than " + Counts.of(MOST_MEMBERS, "different field")
                        + ". If its keys are data, such as ids, export it as an array of objects.");
            }
            String name = parent.name.isEmpty() ? key : parent.name + "_" + key;
            child = new JsonPath(
                    parent, name, unnests.test(name), text.spec().options().nulls());
            parent.children.put(key, child);
        }
        return child;
    }

    private void unnest(JsonParser parser, JsonPath array, Part part, boolean rereadable) throws IOException {
        long offset = parser.currentTokenLocation().getCharOffset();
        long buffered = 0;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (buffered > MOST_BUFFERED && rereadable) {
                part.elements.clear();
                part.streamed = array;
                part.streamedOffset = offset;
                parser.skipChildren();
            } else {
                Part element = read(parser, array, false);
                part.elements.add(element);
                buffered += element.characters + (element.entries.size() + 1L) * WEIGHT_OF_A_CELL;
            }
        }
    }

    /** The array as compact JSON, its numbers as they are written. */
    private String array(JsonParser parser, JsonPath member) throws IOException {
        member.holdsArrays = true;
        StringWriter json = new StringWriter();
        try (JsonGenerator generator = JsonText.FACTORY.createGenerator(json)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else if (parser.hasToken(JsonToken.VALUE_STRING)) {
                    TypedCell cell = text.file().cells().apply(parser.getText());
                    if (cell.isNumber()) {
                        generator.writeNumber(cell.text());
                    } else {
                        generator.writeString(cell.text());
                    }
                } else {
                    generator.copyCurrentEvent(parser);
                }
                if (json.getBuffer().length() > JsonText.LONGEST_ROW) {
                    throw text.pastLimit("the array " + Values.show(member.name) + " has more than "
                            + Counts.of(JsonText.LONGEST_ROW, "character") + ". To make a row of each element, give"
                            + " source '" + text.spec().name() + "' `unnest: " + member.name + "`.");
                }
            } while (!generator.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return json.toString();
    }
}
