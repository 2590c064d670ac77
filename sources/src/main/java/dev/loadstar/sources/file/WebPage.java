package dev.loadstar.sources.file;

import dev.loadstar.spi.source.FileFormat;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Knows a page of HTML by its start. A server's content type does not tell: many send CSV as text/html. */
public final class WebPage {
    private static final int LOOKED_AT = 8 << 10;
    private static final Pattern START = Pattern.compile("(?is)(?:\\s++|<\\?xml.*?\\?>|<!--.*?-->)*+"
            + "<(?:!doctype\\s+html|(?:html|head|body|meta|script|style|title|table|form|div|h\\d|br|center|link)"
            + "(?:\\s[^<>]*+)?/?>(?![,;|\t]))");

    /** The root of an XML file may well be called table or form. */
    private static final Pattern ROOT =
            Pattern.compile("(?is)(?:\\s++|<\\?xml.*?\\?>|<!--.*?-->)*+<(?:!doctype\\s+)?html[\\s>]");

    private WebPage() {}

    /** Whether a file, decompressed, is such a page. */
    public static boolean is(DataFile file) {

        // Markup is ASCII in every encoding, once UTF-16 has lost its zeros and any byte order mark is gone.
        String start = new String(file.read(in -> in.readNBytes(LOOKED_AT)), StandardCharsets.US_ASCII);
        return (file.format() == FileFormat.XML ? ROOT : START)
                .matcher(start.replace("\0", "").replace("\uFFFD", ""))
                .lookingAt();
    }
}
