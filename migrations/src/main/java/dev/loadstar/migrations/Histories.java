package dev.loadstar.migrations;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.spi.migration.Migrator;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** What a history means, whichever way it is kept. */
final class Histories {
    private Histories() {}

    static int checksum(Migrator.Migration migration) {
        CRC32 checksum = new CRC32();
        checksum.update(String.join("\0", migration.statements()).getBytes(StandardCharsets.UTF_8));
        return (int) checksum.getValue();
    }

    static LoadstarException failed(String script, SQLException reason, Throwable cause) {
        return Fault.MODEL.failure(
                ProjectScripts.FOLDER + "/" + script + " could not be applied: " + reason.getMessage()
                        + "\nThe star is as it was. Mend the script, and build again.",
                cause);
    }

    static LoadstarException mismatch(Migrator.History history, String detail, @Nullable Throwable cause) {
        return Fault.MODEL.failure(
                "The warehouse's " + history.name() + " does not match the migrations that loadstar has for it: it was "
                        + "edited, or written by another version of loadstar. Use that version, or build in a "
                        + "new warehouse (--url or --schema).\n" + detail,
                cause);
    }
}
