package dev.loadstar.run;

import dev.loadstar.plan.Plan;
import dev.loadstar.session.StatementFailure;

/** A statement's failure, and the task that it was part of. */
final class TaskFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Plan.Task task;
    final StatementFailure failure;

    TaskFailure(Plan.Task task, StatementFailure failure) {
        super(failure);
        this.task = task;
        this.failure = failure;
    }
}
