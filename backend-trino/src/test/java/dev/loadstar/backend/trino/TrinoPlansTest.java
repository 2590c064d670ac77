package dev.loadstar.backend.trino;

import dev.loadstar.internal.plan.PlanSnapshots;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TrinoPlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.check(new TrinoBackend());
    }
}
