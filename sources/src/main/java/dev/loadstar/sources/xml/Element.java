package dev.loadstar.sources.xml;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.sources.json.JsonInput;
import dev.loadstar.sources.table.Padding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One element or attribute with all that is in it, which can be written as JSON. */
final class Element {
    /** What an element counts for towards the size of its row, besides its text. */
    private static final int WEIGHT = 8;

    private final Shape shape;
    private final Map<Shape, List<Element>> members = new LinkedHashMap<>();
    private String text = "";

    private Element(Shape shape) {
        this.shape = shape;
    }

    /** Reads the element that has just begun, without the children that are not {@code kept}. */
    static Element read(XmlCursor cursor, Shape shape, Predicate<Shape> kept) {
        return new Reading(cursor, kept).element(shape, null);
    }

    /** The same for a root whose {@code kept} children each occur once. It stops after the last, which is mostly above the rows. */
    static Element readHead(XmlCursor cursor, Shape root, Predicate<Shape> kept) {
        Element element = ofTag(cursor.at(), root);
        long left = root.children.values().stream().filter(kept).count();
        while (left > 0) {
            XmlCursor.Step step = cursor.next();
            Shape child =
                    step == XmlCursor.Step.START ? root.children.get(cursor.at().getName()) : null;
            if (child != null && kept.test(child)) {
                element.members.put(child, List.of(read(cursor, child, kept)));
                left--;
            } else if (step == XmlCursor.Step.START) {
                cursor.skipElement();
            } else if (step != XmlCursor.Step.TEXT) {
                break;
            }
        }
        return element;
    }

    /** Only the attributes of the element that has just begun. */
    static Element ofTag(XMLStreamReader at, Shape shape) {
        Element element = new Element(shape);
        for (int i = 0; i < at.getAttributeCount(); i++) {
            Shape known = shape.attributes.get(at.getAttributeName(i));
            if (known != null) {
                Element attribute = new Element(known);
                attribute.text = at.getAttributeValue(i);
                element.members.put(known, List.of(attribute));
            }
        }
        return element;
    }

    private static final class Reading {
        private final XmlCursor cursor;
        private final Predicate<Shape> kept;
        private final long line;
        private long size;

        Reading(XmlCursor cursor, Predicate<Shape> kept) {
            this.cursor = cursor;
            this.kept = kept;
            line = cursor.line();
        }

        /** {@code prose} is the text of a mixed element around this one, to which this one's belongs too. */
        Element element(Shape shape, @Nullable StringBuilder prose) {
            Element element = ofTag(cursor.at(), shape);
            element.members
                    .values()
                    .forEach(attribute -> count(attribute.get(0).text.length() + WEIGHT));
            StringBuilder own = new StringBuilder();
            for (XmlCursor.Step step = cursor.next(); step != XmlCursor.Step.END; step = cursor.next()) {
                if (step == XmlCursor.Step.TEXT) {
                    if (shape.hasText || prose != null) {
                        count(cursor.at().getTextLength());
                        own.append(cursor.at().getText());
                    }
                    continue;
                }
                Shape child = shape.children.get(cursor.at().getName());
                if (child == null || !kept.test(child)) {
                    cursor.skipElement();
                } else {
                    count(WEIGHT);
                    Element read = element(child, shape.isMixed || prose != null ? own : null);
                    element.members
                            .computeIfAbsent(child, any -> new ArrayList<>())
                            .add(read);
                }
            }
            if (prose != null) {
                count(own.length());
                prose.append(own);
            }
            element.text = shape.hasText ? own.toString() : "";
            return element;
        }

        private void count(int characters) {
            size += characters;
            if (size > XmlCursor.LONGEST_ROW) {
                throw cursor.pastLimit("the element at line " + line + " has more than "
                        + Counts.of(XmlCursor.LONGEST_ROW, "character")
                        + ". If it holds the rows, name those in `unnest`");
            }
        }
    }

    /** Writes the members to which {@code keys} gives a key, into an object that is open. */
    void writeMembers(JsonGenerator json, Function<Shape, @Nullable String> keys) throws IOException {
        for (Map.Entry<Shape, List<Element>> member : members.entrySet()) {
            String key = keys.apply(member.getKey());
            if (key == null) {
                continue;
            }
            json.writeFieldName(key);
            // A lone text is staged alike, whether or not another row of its file has several.
            if (member.getKey().repeats
                    && (member.getKey().hasMembers() || member.getValue().size() > 1)) {
                json.writeStartArray();
                for (Element each : member.getValue()) {
                    each.write(json);
                }
                json.writeEndArray();
            } else {
                member.getValue().get(0).write(json);
            }
        }
    }

    private void write(JsonGenerator json) throws IOException {
        if (!shape.hasMembers()) {
            writeText(json);
            return;
        }
        json.writeStartObject();
        // An element with only attributes may have text in the next file, so it can be declared as a column.
        if (shape.hasText || shape.children.isEmpty()) {
            json.writeFieldName(JsonInput.OWN_VALUE);
            writeText(json);
        }
        writeMembers(json, member -> member.key);
        json.writeEndObject();
    }

    void writeText(JsonGenerator json) throws IOException {
        String cell = Padding.normalize(text.strip());
        if (cell.isEmpty()) {
            json.writeNull();
        } else {
            json.writeString(cell);
        }
    }
}
