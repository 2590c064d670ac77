package dev.loadstar.sources.xlsx;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLEventFactory;
import javax.xml.stream.XMLEventReader;
import javax.xml.stream.XMLEventWriter;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.events.Attribute;
import javax.xml.stream.events.Namespace;
import javax.xml.stream.events.StartElement;
import javax.xml.stream.events.XMLEvent;

/**
 * Copies a workbook into the spelling that the parser knows. It would append furigana, the reading aids of Japanese text, to
 * a string that is written in its cell; and it knows neither Strict's name for relationships nor cells with an ISO date.
 */
final class Respelling {
    static final String FURIGANA = "rPh";

    static final String STRICT_RELATIONSHIPS = "http://purl.oclc.org/ooxml/officeDocument/relationships";

    /** Begins a text that was a date. A noncharacter, which no cell has of its own. */
    static final String DATE_MARK = "\uFDD0";

    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    private static final QName TYPE = new QName("t");

    private Respelling() {}

    /** Only these of its parts need a change. */
    static void copy(Path workbook, Set<String> parts, Path copy) throws IOException {
        try (ZipFile zip = new ZipFile(workbook.toFile());
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            out.setLevel(Deflater.BEST_SPEED);
            for (ZipEntry entry : Collections.list(zip.entries())) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                try (InputStream in = zip.getInputStream(entry)) {
                    if (parts.contains(entry.getName())) {
                        copy(in, new BufferedOutputStream(out));
                    } else {
                        in.transferTo(out);
                    }
                }
            }
        } catch (XMLStreamException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void copy(InputStream in, OutputStream out) throws XMLStreamException {
        XMLInputFactory inputs = XMLInputFactory.newDefaultFactory();
        inputs.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLEventReader reader = inputs.createXMLEventReader(in);
        XMLEventWriter writer = XMLOutputFactory.newDefaultFactory().createXMLEventWriter(out, "UTF-8");
        XMLEventFactory events = XMLEventFactory.newDefaultFactory();
        int depth = 0;
        boolean inDate = false;
        while (reader.hasNext()) {
            XMLEvent event = reader.nextEvent();
            if (event.isStartElement()
                    && (depth > 0
                            || event.asStartElement().getName().getLocalPart().equals(FURIGANA))) {
                depth++;
            } else if (depth > 0) {
                depth -= event.isEndElement() ? 1 : 0;
            } else if (event.isStartElement()) {
                StartElement element = event.asStartElement();
                String name = element.getName().getLocalPart();
                if (name.equals("c")) {
                    Attribute type = element.getAttributeByName(TYPE);
                    inDate = type != null && type.getValue().equals("d");
                }
                writer.add(respelled(element, inDate && name.equals("c"), events));
                if (inDate && name.equals("v")) {
                    writer.add(events.createCharacters(DATE_MARK));
                }
            } else if (!event.isStartDocument()) {
                writer.add(event);
            }
        }
        writer.flush();
    }

    private static StartElement respelled(StartElement element, boolean isDate, XMLEventFactory events) {
        List<Attribute> attributes = new ArrayList<>();
        element.getAttributes()
                .forEachRemaining(attribute -> attributes.add(
                        isDate && attribute.getName().equals(TYPE) ? events.createAttribute(TYPE, "str") : attribute));
        List<Namespace> namespaces = new ArrayList<>();
        element.getNamespaces()
                .forEachRemaining(namespace -> namespaces.add(
                        namespace.getNamespaceURI().equals(STRICT_RELATIONSHIPS)
                                ? events.createNamespace(namespace.getPrefix(), RELATIONSHIPS)
                                : namespace));
        attributes.replaceAll(attribute -> attribute.getName().getNamespaceURI().equals(STRICT_RELATIONSHIPS)
                ? events.createAttribute(
                        attribute.getName().getPrefix(),
                        RELATIONSHIPS,
                        attribute.getName().getLocalPart(),
                        attribute.getValue())
                : attribute);
        return events.createStartElement(element.getName(), attributes.iterator(), namespaces.iterator());
    }
}
