package dev.loadstar.sources.xlsx;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.sources.file.DataFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** Checks a workbook's zip archive before it is parsed, since the parser trusts sizes and ignores checksums. */
final class Archive {
    private static final long MEGABYTE = 1 << 20;

    /** For the parts that the parser keeps on the heap, of which the shared strings are by far the largest. */
    private static final long LARGEST_IN_MEMORY = 256 * MEGABYTE;

    private static final long LONGEST_TEXT = 16 * MEGABYTE;
    private static final long ALWAYS_ALLOWED = 64 * MEGABYTE;
    private static final int MOST_GROWTH = 200;
    private static final int MOST_PARTS = 100_000;
    private static final Pattern CALCULATE_ON_LOAD = Pattern.compile("fullCalcOnLoad\\s*=\\s*[\"'](?:1|true)");

    /** The last four bytes of the tag that closes furigana. */
    private static final int FURIGANA_END = ByteBuffer.wrap(
                    (Respelling.FURIGANA + ">").getBytes(StandardCharsets.US_ASCII))
            .getInt();

    /** The last four bytes of a cell's {@code t="d"}, in either kind of quotes. */
    private static final int ISO_DATE = 0x3d226422;

    private static final int ISO_DATE_IN_APOSTROPHES = 0x3d276427;

    private final DataFile file;

    private boolean hasStyles;
    private boolean awaitsCalculation;
    private final Set<String> toRespell = new HashSet<>();

    Archive(DataFile file) {
        this.file = file;
        try {
            try (InputStream in = Files.newInputStream(file.path())) {
                if (ReadableWorkbook.isOLE2Header(Arrays.copyOf(in.readNBytes(8), 8))) {
                    throw Fault.DATA.failure(
                            file.name() + " is an .xls workbook, or one with a password. Save it as .xlsx without a"
                                    + " password.");
                }
            }
            long allowed = Math.max(ALWAYS_ALLOWED, Files.size(file.path()) * MOST_GROWTH);
            try (ZipFile zip = new ZipFile(file.path().toFile())) {
                require(zip.size() <= MOST_PARTS, "it has more than " + Counts.of(MOST_PARTS, "part"));
                List<? extends ZipEntry> entries = Collections.list(zip.entries());
                // The stated sizes are judged before anything is unpacked, and each part is then held to its own.
                for (ZipEntry entry : entries) {
                    require(entry.getSize() <= allowed, "it unpacks to more than " + MOST_GROWTH + " times its size");
                    allowed -= entry.getSize();
                    require(
                            !isInMemory(entry) || entry.getSize() <= LARGEST_IN_MEMORY,
                            "its shared strings or styles take more than 256 MB");
                }
                for (ZipEntry entry : entries) {
                    inspect(zip, entry);
                }
            }
        } catch (ZipException | EOFException e) {
            throw damaged(e);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static boolean isInMemory(ZipEntry entry) {
        String name = entry.getName().toLowerCase(Locale.ROOT);
        return name.contains("sharedstrings") || name.endsWith("styles.xml");
    }

    private void inspect(ZipFile zip, ZipEntry entry) throws IOException {
        String name = entry.getName().toLowerCase(Locale.ROOT);
        hasStyles |= name.endsWith("styles.xml");

        CRC32 checksum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        long size = 0;
        long sinceTag = 0;
        int lastBytes = 0;
        boolean respell = false;
        try (InputStream in = zip.getInputStream(entry)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                checksum.update(buffer, 0, count);
                size += count;

                for (int i = 0; i < count; i++) {
                    sinceTag = buffer[i] == '<' ? 0 : sinceTag + 1;
                    lastBytes = (lastBytes << 8) | (buffer[i] & 0xFF);
                    respell |=
                            lastBytes == FURIGANA_END || lastBytes == ISO_DATE || lastBytes == ISO_DATE_IN_APOSTROPHES;
                }
                if (size > entry.getSize()) {
                    throw new ZipException(entry.getName() + " is larger than the workbook says");
                }
                require(sinceTag <= LONGEST_TEXT || !name.endsWith(".xml"), "a cell takes more than 16 MB");
            }
        }
        if (checksum.getValue() != entry.getCrc()) {
            throw new ZipException(entry.getName() + " fails its checksum");
        }
        if (respell && !isInMemory(entry) && name.endsWith(".xml")) {
            toRespell.add(entry.getName());
        }
        if (name.matches("(?:.*/)?workbook\\d*\\.xml")) {
            try (InputStream in = zip.getInputStream(entry)) {
                String workbook = new String(in.readNBytes((int) LONGEST_TEXT), StandardCharsets.UTF_8);
                awaitsCalculation |= CALCULATE_ON_LOAD.matcher(workbook).find();
                if (workbook.contains(Respelling.STRICT_RELATIONSHIPS)) {
                    toRespell.add(entry.getName());
                }
            }
        }
    }

    private void require(boolean within, String otherwise) {
        if (!within) {
            throw Fault.DATA.failure(file.name() + " is past a limit: " + otherwise + ". Export the sheet as CSV.");
        }
    }

    /** Whether the workbook asks to be calculated when it is opened. A spreadsheet that saves it drops the request. */
    boolean awaitsCalculation() {
        return awaitsCalculation;
    }

    /** The parts that need {@link Respelling}. The parser skips the furigana of shared strings itself. */
    Set<String> partsToRespell() {
        return toRespell;
    }

    boolean hasStyles() {
        return hasStyles;
    }

    LoadstarException damaged(Exception cause) {
        return Fault.DATA.failure(
                "Cannot read " + file.name() + " as an xlsx workbook: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("")
                        + "\nSave it again as an Excel Workbook (.xlsx); if it is of another kind, give its `format`.",
                cause);
    }
}
