package dev.loadstar.backend.postgres;

import dev.loadstar.internal.plan.PlanSnapshots;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PostgresPlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.check(new PostgresBackend());
    }
}
