create table loadstar_runs (
    run ${integer} not null,
    status ${text} not null,
    started_at ${timestamp} not null,
    seconds ${double},
    error ${text}
);
