package dev.loadstar.backend.mysql;

import dev.loadstar.internal.plan.PlanSnapshots;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class MysqlPlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.check(new MysqlBackend());
    }
}
