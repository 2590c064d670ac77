package dev.loadstar.migrations;

import dev.loadstar.state.ProjectScripts;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/** Notes which of a project's scripts is running, so that a failure can name it. */
final class RunningScript implements Callback {
    private String running = "";

    /** The script that was started last, or the folder itself before the first. */
    String place() {
        return ProjectScripts.FOLDER + "/" + running;
    }

    @Override
    public boolean supports(Event event, Context context) {
        return event == Event.BEFORE_EACH_MIGRATE;
    }

    @Override
    public boolean canHandleInTransaction(Event event, Context context) {
        return true;
    }

    @Override
    public void handle(Event event, Context context) {
        running = context.getMigrationInfo().getScript();
    }

    @Override
    public String getCallbackName() {
        return "running script";
    }
}
