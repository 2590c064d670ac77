package dev.loadstar.sources.xml;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.SourceSpec;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A path of elements that occurs in a file, and what is found there. A row alone does not show whether a child is a list. */
final class Shape {
    static final int MOST = 10_000;

    final @Nullable Shape parent;
    final QName name;
    final Map<QName, Shape> attributes = new LinkedHashMap<>();
    final Map<QName, Shape> children = new LinkedHashMap<>();

    /** Its local name, made unique among its parent's attributes and children. */
    String key;

    /** Whether some parent has it more than once. */
    boolean repeats;

    boolean hasText;

    /** Whether some element has text between its children, as prose does. */
    boolean isMixed;

    private long occurrences;
    private long lastParent = -1;

    /** How many paths the file has, which only the root counts. */
    private int paths;

    private Shape(@Nullable Shape parent, QName name) {
        this.parent = parent;
        this.name = name;
        key = name.getLocalPart();
    }

    /** Reads all of a file, and gives the shape of its root. */
    static Shape survey(DataFile file, SourceSpec spec) {
        try (XmlCursor cursor = XmlCursor.open(file, spec)) {
            cursor.next();
            Shape root = new Shape(null, cursor.at().getName());
            root.learn(cursor, root);
            // What follows the root must be well formed too: a second document there would go unread.
            cursor.next();
            root.andBelow().forEach(Shape::nameMembers);
            return root;
        }
    }

    private void learn(XmlCursor cursor, Shape root) {
        occurrences++;
        XMLStreamReader at = cursor.at();
        for (int i = 0; i < at.getAttributeCount(); i++) {
            if (isData(at.getAttributeName(i))) {
                member(attributes, at.getAttributeName(i), cursor, root);
            }
        }
        boolean text = false;
        boolean elements = false;
        for (XmlCursor.Step step = cursor.next(); step != XmlCursor.Step.END; step = cursor.next()) {
            if (step == XmlCursor.Step.START) {
                Shape child = member(children, at.getName(), cursor, root);
                child.repeats |= child.lastParent == occurrences;
                child.lastParent = occurrences;
                child.learn(cursor, root);
                elements = true;
            } else {
                text = text || !at.isWhiteSpace();
            }
        }
        hasText |= text;
        isMixed |= text && elements;
    }

    private static boolean isData(QName attribute) {
        return !attribute.getNamespaceURI().equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)
                || attribute.getLocalPart().equals("type");
    }

    private Shape member(Map<QName, Shape> members, QName called, XmlCursor cursor, Shape root) {
        Shape member = members.get(called);
        if (member == null) {
            if (++root.paths > MOST) {
                throw cursor.pastLimit("it has more than " + Counts.of(MOST, "different field"));
            }
            member = new Shape(this, called);
            members.put(called, member);
        }
        return member;
    }

    /** Of members with one local name, an element without a prefix keeps it. The others are told apart by their kind or prefix. */
    private void nameMembers() {
        Map<String, Long> uses = members().collect(Collectors.groupingBy(member -> member.key, Collectors.counting()));
        Set<String> taken = new HashSet<>();
        members().forEach(member -> {
            String prefix = member.name.getPrefix();
            String mark = !prefix.isEmpty() ? prefix + ":" : attributes.get(member.name) == member ? "attribute:" : "";
            member.key = Names.unused(Maps.get(uses, member.key) > 1 ? mark + member.key : member.key, taken);
        });
    }

    Stream<Shape> members() {
        return Stream.concat(attributes.values().stream(), children.values().stream());
    }

    boolean hasMembers() {
        return !attributes.isEmpty() || !children.isEmpty();
    }

    /** This one, followed by the elements below it. */
    Stream<Shape> andBelow() {
        return Stream.concat(Stream.of(this), children.values().stream().flatMap(Shape::andBelow));
    }

    /** Its parent, and so on to the root. */
    Stream<Shape> above() {
        return parent == null ? Stream.empty() : Stream.concat(Stream.of(parent), parent.above());
    }

    /** The local names from the root down, each after a slash. */
    String path() {
        return (parent == null ? "" : parent.path()) + "/" + name.getLocalPart();
    }
}
