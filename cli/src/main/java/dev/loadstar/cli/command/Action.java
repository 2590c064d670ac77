package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import dev.loadstar.failure.LoadstarException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;

/** One command. Picocli fills in its annotated fields; it returns on success, and throws on failure. */
public abstract class Action {
    @Mixin
    SharedOptions shared = new SharedOptions();

    /** New instances of all commands, in the order of the help. */
    public static Map<String, Action> byName() {
        Map<String, Action> commands = new LinkedHashMap<>();
        commands.put("init", new InitCommand());
        commands.put("build", new BuildCommand());
        commands.put("stage", new StageCommand());
        commands.put("plan", new PlanCommand());
        commands.put("validate", new ValidateCommand());
        commands.put("profile", new ProfileCommand());
        commands.put("query", new QueryCommand());
        commands.put("sql", new SqlCommand());
        commands.put("report", new ReportCommand());
        commands.put("compare", new CompareCommand());
        commands.put("serve", new ServeCommand());
        commands.put("runs", new RunsCommand());
        commands.put("schedule", new ScheduleCommand());
        commands.put("airflow", new AirflowCommand());
        commands.put("bench", new BenchCommand());
        return commands;
    }

    public abstract void run(Console console);

    /**
     * Lets a command whose result is read by a program give one for a failure too.
     *
     * @param arguments as typed, since they may be what failed, and then no field is filled in
     */
    public void failed(Console console, List<String> arguments, LoadstarException failure) {}
}
