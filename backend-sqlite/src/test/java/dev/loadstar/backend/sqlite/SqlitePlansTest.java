package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.plan.PlanSnapshots;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SqlitePlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.check(new SqliteBackend());
    }
}
