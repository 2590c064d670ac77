package dev.loadstar.internal.run;

import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.plan.step.Plan;

/** A statement's failure, and the task that it was part of. */
final class TaskFailure extends RuntimeException {
    final transient Plan.Task task;
    final StatementFailure failure;

    TaskFailure(Plan.Task task, StatementFailure failure) {
        super(failure);
        this.task = task;
        this.failure = failure;
    }
}
