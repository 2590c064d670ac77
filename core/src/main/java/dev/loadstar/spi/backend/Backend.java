package dev.loadstar.spi.backend;

import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

/** An engine, as a factory of small parts. It holds no load logic, and creating one loads no driver. */
public interface Backend {
    /** What {@code --backend} calls it. */
    String name();

    /** Whether a model that names no backend gets this one. */
    default boolean isDefault() {
        return false;
    }

    Capabilities capabilities();

    Dialect dialect();

    Codec codec(Type type);

    Loader loader();

    /** Sorts one of this engine's errors by its cause. */
    SqlFailure classify(SQLException failure);

    /**
     * Names a warehouse without opening it. A URL or a schema that this engine cannot use is a mistake.
     *
     * @param project the folder of an embedded warehouse, and the base of a relative path in its URL
     */
    Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema);
}
