package dev.loadstar.testkit;

import dev.loadstar.internal.plan.step.Sizes;

/** Has every table count as large for a while, so that a few rows take the ways of many. */
public final class LargeTables {
    /** A test's body. */
    public interface Body {
        void run() throws Exception;
    }

    private LargeTables() {}

    public static void pretend(Body body) throws Exception {
        System.setProperty(Sizes.PROPERTY, "0");
        try {
            body.run();
        } finally {
            System.clearProperty(Sizes.PROPERTY);
        }
    }
}
