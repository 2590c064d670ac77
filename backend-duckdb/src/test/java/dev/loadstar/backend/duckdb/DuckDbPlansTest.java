package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.plan.PlanSnapshots;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DuckDbPlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.check(new DuckDbBackend());
    }
}
