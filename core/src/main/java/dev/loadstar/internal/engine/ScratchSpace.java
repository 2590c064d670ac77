package dev.loadstar.internal.engine;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Scratch warehouses and the temporary folder that holds the embedded ones. Closing it removes them all. */
public final class ScratchSpace implements AutoCloseable {
    private final Path folder;
    private final List<Warehouse.Scratch> scratches = new ArrayList<>();

    public ScratchSpace() {
        try {
            folder = Files.createTempDirectory("loadstar-scratch-");
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot make a temporary folder: " + e, e);
        }
    }

    /** For other files that are to go with the warehouses. */
    public Path folder() {
        return folder;
    }

    public Warehouse beside(Warehouse warehouse) {
        Warehouse.Scratch scratch = warehouse.scratch(folder);
        scratches.add(scratch);
        return scratch.warehouse();
    }

    @Override
    public void close() {
        Cancellation.regardless(this::remove);
    }

    private void remove() {
        List<String> left = new ArrayList<>();
        for (Warehouse.Scratch scratch : scratches) {
            try {
                scratch.close();
            } catch (SQLException | LoadstarException e) {
                left.add(scratch.warehouse().description() + ": " + e.getMessage());
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            left.add(folder + ": " + e);
        }
        if (!left.isEmpty()) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot remove a scratch warehouse. Remove it by hand: " + String.join("; ", left));
        }
    }
}
