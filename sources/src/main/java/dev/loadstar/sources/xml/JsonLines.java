package dev.loadstar.sources.xml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadstar.internal.base.text.Names;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of an XML file as JSON Lines, made as they are read. Each has the single values of the elements around it too. */
final class JsonLines extends InputStream {
    private static final JsonFactory JSON = new JsonFactory();

    private final Supplier<XmlCursor> cursors;
    private final Shape root;
    private final Set<Shape> rows;

    /** The elements that have rows inside. */
    private final Set<Shape> outer;

    /** The outer elements with values in children, which may come after the rows. */
    private final Set<Shape> readAhead;

    /** The key of each of their values, and of each row's own text. */
    private final Map<Shape, String> keys = new HashMap<>();

    private final Set<Shape> single;
    private final Walk main;
    private final Map<Shape, Walk> ahead = new HashMap<>();
    private final List<Element> around = new ArrayList<>();
    private InputStream line = InputStream.nullInputStream();

    JsonLines(Supplier<XmlCursor> cursors, Shape root, List<Shape> rows) {
        this.cursors = cursors;
        this.root = root;
        this.rows = Set.copyOf(rows);
        outer = rows.stream().flatMap(Shape::above).collect(Collectors.toCollection(LinkedHashSet::new));
        Set<String> own = rows.stream()
                .flatMap(row -> flatNames(row, ""))
                .map(Names::loose)
                .collect(Collectors.toSet());
        for (Shape row : rows) {
            if (row.hasText || !row.hasMembers()) {
                String name = row.name.getLocalPart();
                keys.put(row, own.contains(Names.loose(name)) ? name + "_text" : name);
            }
        }
        // A name that is taken stays with the row, or with the nearer element.
        Map<String, Shape> claims = new HashMap<>();
        for (Shape shape : outer) {
            shape.members().filter(this::isSingleValue).forEach(member -> {
                String key = shape.name.getLocalPart() + "_" + member.key;
                Shape first = claims.computeIfAbsent(key, any -> shape);
                if (!own.contains(Names.loose(key)) && first.above().noneMatch(shape::equals)) {
                    keys.put(member, key);
                }
            });
        }
        readAhead = outer.stream()
                .filter(shape -> shape.children.values().stream().anyMatch(this::isSingleValue))
                .collect(Collectors.toSet());
        single = root.andBelow().filter(this::isSingleValue).collect(Collectors.toSet());
        main = new Walk();
    }

    static Stream<String> flatNames(Shape shape, String prefix) {
        return shape.members()
                .flatMap(member ->
                        Stream.concat(Stream.of(prefix + member.key), flatNames(member, prefix + member.key + "_")));
    }

    /** A list beside the rows is another table, of any size. */
    private boolean isSingleValue(Shape member) {
        return !member.repeats
                && !outer.contains(member)
                && !rows.contains(member)
                && (!member.hasMembers() || member.hasText || member.members().anyMatch(this::isSingleValue));
    }

    /** A pass that stops at the start of each row and of each element around one. */
    private final class Walk {
        final XmlCursor cursor = cursors.get();
        final Deque<Shape> open = new ArrayDeque<>();

        /** The caller reads the element to its end, or else adds it to {@link #open}. */
        @Nullable
        Shape next() {
            for (XmlCursor.Step step = cursor.next(); step != XmlCursor.Step.DONE; step = cursor.next()) {
                if (step == XmlCursor.Step.END) {
                    open.pop();
                } else if (step == XmlCursor.Step.START) {
                    Shape shape = open.isEmpty()
                            ? root
                            : open.element().children.get(cursor.at().getName());
                    if (shape != null && (rows.contains(shape) || outer.contains(shape))) {
                        return shape;
                    }
                    cursor.skipElement();
                }
            }
            return null;
        }

        Element values(Shape wanted) throws IOException {
            for (Shape shape = next(); shape != null; shape = next()) {
                if (shape == wanted) {
                    return shape == root
                            ? Element.readHead(cursor, root, single::contains)
                            : Element.read(cursor, shape, single::contains);
                }
                open.push(shape);
            }
            throw new IOException("it changed while it was being read");
        }
    }

    private boolean nextLine() throws IOException {
        for (Shape shape = main.next(); shape != null; shape = main.next()) {
            around.subList(main.open.size(), around.size()).clear();
            if (rows.contains(shape)) {
                line = new ByteArrayInputStream(json(Element.read(main.cursor, shape, any -> true), shape));
                return true;
            }
            main.open.push(shape);
            around.add(
                    readAhead.contains(shape)
                            ? ahead.computeIfAbsent(shape, any -> new Walk()).values(shape)
                            : Element.ofTag(main.cursor.at(), shape));
        }
        return false;
    }

    private byte[] json(Element row, Shape shape) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            if (keys.containsKey(shape)) {
                json.writeFieldName(keys.get(shape));
                row.writeText(json);
            }
            row.writeMembers(json, member -> member.key);
            for (Element element : around) {
                element.writeMembers(json, keys::get);
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return bytes.toByteArray();
    }

    @Override
    public int read() throws IOException {
        return line.available() > 0 || nextLine() ? line.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return line.available() > 0 || nextLine() ? line.read(bytes, offset, length) : -1;
    }

    @Override
    public void close() {
        main.cursor.close();
        ahead.values().forEach(walk -> walk.cursor.close());
    }
}
