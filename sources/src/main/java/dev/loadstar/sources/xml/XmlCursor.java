package dev.loadstar.sources.xml;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.SourceSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.events.EntityDeclaration;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** One pass over an XML file, within limits, that opens nothing else. */
final class XmlCursor implements AutoCloseable {
    static final int LONGEST_ROW = 1 << 24;
    private static final int DEEPEST = 90;
    private static final int MOST_ENTITIES = 1_000;
    private static final int MOST_EXPANSIONS = 1_000_000;
    private static final int MOST_EXPANDED = 50_000_000;

    private static final int PROLOG = 1 << 13;
    private static final Pattern EXTERNAL_DTD = Pattern.compile(
            "(?s)(?:\\s++|<\\?.*?\\?>|<!--.*?-->)*+<!DOCTYPE\\s++[^\\s\\[>]++\\s++((?:SYSTEM|PUBLIC)(?:\\s++(?:\"[^\"]*+\"|'[^']*+')){1,2})");

    /** What the file has next. Comments and processing instructions are passed over. */
    enum Step {
        START,
        TEXT,
        END,
        DONE
    }

    private final DataFile file;
    private final SourceSpec spec;
    private final Charset charset;
    private final PushbackReader characters;
    private final XMLStreamReader parser;
    private long sinceEvent;
    private int depth;
    private boolean hasEntities;

    /** The parser counts each escaped ampersand as an expansion too, so only a file that declares entities is bounded. */
    static XmlCursor open(DataFile file, SourceSpec spec) {
        try (XmlCursor start = new XmlCursor(file, spec, true)) {
            start.next();
            return new XmlCursor(file, spec, start.hasEntities);
        }
    }

    private XmlCursor(DataFile file, SourceSpec spec, boolean bounded) {
        this.file = file;
        this.spec = spec;
        charset = spec.options().encoding().orElseGet(() -> declaredCharset(file, spec));
        BufferedReader text = new BufferedReader(new InputStreamReader(file.open(), charset.newDecoder()));
        characters = new PushbackReader(text, PROLOG) {
            /** The parser holds all of a tag or a comment. */
            @Override
            public int read(char[] letters, int offset, int length) throws IOException {
                if (sinceEvent > LONGEST_ROW) {
                    throw pastLimit("a tag or a comment has more than " + Counts.of(LONGEST_ROW, "character"));
                }
                int count = super.read(letters, offset, length);
                sinceEvent += count;
                return count;
            }
        };
        try {
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            for (int left = skipped(); left > 0 && text.readLine() != null; ) {
                left--;
            }
            blankOutExternalDtd();
            parser = factory(bounded).createXMLStreamReader(characters);
        } catch (IOException | XMLStreamException e) {
            close();
            throw failure(e);
        }
    }

    /** While a DTD that it has not read might declare an entity, the parser drops that from an attribute without a word. */
    private void blankOutExternalDtd() throws IOException {
        char[] start = new char[PROLOG];
        int length = IOUtils.read(characters, start);
        Matcher external = EXTERNAL_DTD.matcher(new String(start, 0, length));
        if (external.lookingAt()) {
            for (int i = external.start(1); i < external.end(1); i++) {
                start[i] = start[i] == '\n' ? '\n' : ' ';
            }
        }
        characters.unread(start, 0, length);
    }

    private static Charset declaredCharset(DataFile file, SourceSpec spec) {
        return file.read(in -> {
            try (XmlStreamReader reader = XmlStreamReader.builder()
                    .setInputStream(in)
                    .setLenient(true)
                    .get()) {
                return Charset.forName(reader.getEncoding());
            } catch (UnsupportedEncodingException | IllegalArgumentException e) {
                throw Fault.DATA.failure(
                        file.name() + " declares an unknown encoding, " + e.getMessage() + ". Give source '"
                                + spec.name() + "' the file's `encoding`.",
                        e);
            }
        });
    }

    private static XMLInputFactory factory(boolean bounded) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty("http://java.sun.com/xml/stream/properties/ignore-external-dtd", true);
        // Newer JDKs have lower defaults, so each limit is set. Zero is none.
        Map.of(
                        "entityExpansionLimit",
                        MOST_EXPANSIONS,
                        "totalEntitySizeLimit",
                        bounded ? MOST_EXPANDED : 0,
                        "maxGeneralEntitySizeLimit",
                        0,
                        "entityReplacementLimit",
                        MOST_EXPANSIONS,
                        "elementAttributeLimit",
                        Shape.MOST,
                        "maxElementDepth",
                        0,
                        "cdataChunkSize",
                        1 << 16)
                .forEach((limit, value) -> factory.setProperty("jdk.xml." + limit, value.toString()));
        return factory;
    }

    private int skipped() {
        return spec.options().skip().orElse(0);
    }

    Step next() {
        try {
            while (parser.hasNext()) {
                sinceEvent = 0;
                switch (parser.next()) {
                    case XMLStreamConstants.START_ELEMENT -> {
                        if (++depth > DEEPEST) {
                            throw pastLimit("its elements are nested more than " + DEEPEST + " deep at line " + line());
                        }
                        return Step.START;
                    }
                    case XMLStreamConstants.END_ELEMENT -> {
                        depth--;
                        return Step.END;
                    }
                    case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                        return Step.TEXT;
                    }
                    case XMLStreamConstants.DTD -> checkEntities();
                    case XMLStreamConstants.ENTITY_REFERENCE -> throw outside(parser.getLocalName());
                    default -> {}
                }
            }
            return Step.DONE;
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    /** The parser would put nothing in the place of an external entity, and say nothing. */
    private void checkEntities() {
        if (parser.getProperty("javax.xml.stream.entities") instanceof List<?> entities) {
            hasEntities = !entities.isEmpty();
            if (entities.size() > MOST_ENTITIES) {
                throw pastLimit(
                        "it declares more than " + String.format(Locale.ROOT, "%,d", MOST_ENTITIES) + " entities");
            }
            for (Object entity : entities) {
                if (entity instanceof EntityDeclaration declared
                        && declared.getSystemId() != null
                        && declared.getNotationName() == null) {
                    throw outside(declared.getName());
                }
            }
        }
    }

    private LoadstarException outside(String entity) {
        return Fault.DATA.failure(file.name() + " has the external entity " + Values.show(entity)
                + ", and loadstar reads nothing that a file points to. Export it with its entities filled in.");
    }

    /** Goes on to the end of the element that has just begun. */
    void skipElement() {
        int outer = depth - 1;
        while (depth > outer) {
            next();
        }
    }

    /** For the names, attributes and text of the current step. */
    XMLStreamReader at() {
        return parser;
    }

    long line() {
        return (long) skipped() + parser.getLocation().getLineNumber();
    }

    LoadstarException pastLimit(String why) {
        return Fault.DATA.failure(file.name() + " is past a limit: " + why + ".");
    }

    private LoadstarException failure(Exception e) {
        Throwable cause = e instanceof XMLStreamException wrapper && wrapper.getNestedException() != null
                ? wrapper.getNestedException()
                : e;
        if (cause instanceof CharacterCodingException) {
            return Fault.DATA.failure(file.name() + " has bytes that are not " + charset + ". Give source '"
                    + spec.name() + "' the file's `encoding`, such as windows-1252 or utf-16.");
        }
        if (cause instanceof IOException unread) {
            return file.unreadable(unread);
        }
        String reason = String.valueOf(e.getMessage())
                .replaceFirst("(?s)^ParseError at .*?Message: ", "")
                .replaceFirst("^http\\S*PrefixUnbound.*", "a name has a prefix that no xmlns declares.");
        if (reason.matches("(?s)JAXP0001000[147].*")) {
            return pastLimit("its entities expand more than " + Counts.of(MOST_EXPANSIONS, "time")
                    + ", or to more than " + Counts.of(MOST_EXPANDED, "character"));
        }
        String place = e instanceof XMLStreamException malformed
                        && malformed.getLocation() != null
                        && malformed.getLocation().getLineNumber() > 0
                ? " at line " + (skipped() + malformed.getLocation().getLineNumber()) + ", column "
                        + malformed.getLocation().getColumnNumber()
                : "";
        // The parser may quote the text, which may be that of an excluded column.
        return Fault.DATA.failure(
                file.name() + " has malformed XML" + place + (spec.hidesColumns() ? "." : ": " + reason)
                        + "\nIf it is cut short, export it again. If lines come before the XML, give `skip`; if it is of another kind, its `format`.");
    }

    @Override
    public void close() {
        try {
            characters.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
