package dev.loadstar.internal.plan;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DefaultPlansTest {
    @Test
    void matchTheSnapshot() throws IOException {
        PlanSnapshots.checkDefault();
    }
}
