"""A DAG for Airflow 3, written by `loadstar airflow`. Write it again when the sources or the schedule change."""

import os
import subprocess
from datetime import timedelta

import pendulum
from airflow.sdk import DAG, BaseOperator, chain
from airflow.timetables.trigger import CronTriggerTimetable

try:
    from airflow.sdk.exceptions import AirflowException, AirflowFailException
except ImportError:  # The first releases of Airflow 3 have them only here, where later ones warn.
    from airflow.exceptions import AirflowException, AirflowFailException

# CONSTANTS

ENVIRONMENT_FAILED = 3


def as_of(dag_run):
    """The run's moment on the model's wall clock. A run that was triggered by hand may have no logical date."""
    moment = dag_run.logical_date or dag_run.run_after
    return moment.astimezone(pendulum.timezone(TIMEZONE)).strftime("%Y-%m-%d %H:%M:%S.%f")


def from_environment(name):
    """Going on without it would build from the model's default, or into its default warehouse."""
    if not os.environ.get(name):
        raise AirflowFailException(f"Set {name} in the environment of Airflow's workers.")
    return os.environ[name]


class LoadstarOperator(BaseOperator):
    """Runs one loadstar command. It has no templated field and uses no shell, so its arguments stay text."""

    def __init__(self, *, command, arguments, **kwargs):
        super().__init__(**kwargs)
        self.command = command
        self.arguments = arguments
        self.process = None

    def execute(self, context):
        if URL_VARIABLE:
            from_environment(URL_VARIABLE)
        variables = [f"--var={name}={from_environment('LOADSTAR_VAR_' + name)}" for name in VARS]
        program = os.environ.get("LOADSTAR_PROGRAM") or "loadstar"
        moment = as_of(context["dag_run"])
        self.log.info("loadstar %s, as of %s", self.command, moment)
        try:
            self.process = subprocess.Popen(
                [program, self.command, PROJECT, *self.arguments, f"--as-of={moment}", *OPTIONS, *variables],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        except (FileNotFoundError, PermissionError) as error:
            raise AirflowFailException(
                f"Cannot run {program}: {error.strerror}. Put it on the workers' PATH, or set LOADSTAR_PROGRAM."
            ) from None
        with self.process:
            try:
                for line in self.process.stdout:
                    self.log.info("%s", line.rstrip())
            except BaseException:
                self.on_kill()
                raise
        code = self.process.returncode
        if code == ENVIRONMENT_FAILED:
            raise AirflowException(f"loadstar {self.command} exited {code}. A retry may help.")
        if code != 0:
            raise AirflowFailException(f"loadstar {self.command} exited {code}, which is not retried.")

    def on_kill(self):
        # On SIGTERM, loadstar cancels its statement and rolls back.
        if self.process:
            self.process.terminate()


with DAG(
    dag_id=DAG_ID,
    description=DESCRIPTION,
    # Its logical date is when the run is due. A bare string can be configured to mean the period before that.
    schedule=CronTriggerTimetable(CRON, timezone=pendulum.timezone(TIMEZONE)) if CRON else None,
    catchup=False,
    max_active_runs=1,
    max_active_tasks=1,
    default_args={
        "retries": RETRIES,
        "retry_delay": timedelta(seconds=30),
        "retry_exponential_backoff": True,
        "max_retry_delay": timedelta(minutes=15),
    },
    tags=["loadstar"],
) as dag:
    # A warehouse takes one writer at a time and refuses a second, so the tasks form a chain.
    chain(
        *[LoadstarOperator(task_id=f"stage_{name}", command="stage", arguments=[name]) for name in SOURCES],
        # The sources are named, so one that the model has gained since is read here and does not go stale.
        LoadstarOperator(task_id="publish", command="build", arguments=[f"--staged-source={name}" for name in SOURCES]),
    )
