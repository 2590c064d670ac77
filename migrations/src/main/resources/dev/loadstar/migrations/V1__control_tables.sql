-- For anyone to query. Times are in UTC.

create table loadstar_runs (
  "run" ${integer} not null,
  "model" ${text} not null,
  "status" ${text} not null,
  "started_at" ${timestamp} not null,
  "finished_at" ${timestamp},
  "seconds" ${double},
  "error" ${text},
  primary key ("run")
);

create table loadstar_steps (
  "run" ${integer} not null,
  "step" ${integer} not null,
  "name" ${text} not null,
  "table" ${text},
  "seconds" ${double} not null,
  "rows" ${integer},
  "read" ${integer},
  "loaded" ${integer},
  "filtered" ${integer},
  "duplicates" ${integer},
  "rejected" ${integer},
  "merged" ${integer},
  "counts" ${text}
);

create table loadstar_rejects (
  "run" ${integer} not null,
  "table" ${text} not null,
  "reason" ${text} not null,
  "file" ${text},
  "row" ${integer},
  "values" ${text},
  "detail" ${text}
);

create table loadstar_watermarks (
  "source" ${text} not null,
  "last_update_time" ${timestamp}
);

-- What loadstar remembers between builds.

create table loadstar_batches (
  "batch" ${integer} not null,
  "source" ${text} not null,
  "unit" ${text} not null,
  "stamp" ${text} not null,
  "content" ${text} not null,
  "ordinal" ${integer} not null,
  "reader" ${text} not null,
  "mapping" ${text} not null,
  "fields" ${text} not null,
  "rows" ${integer} not null,
  "rejected" ${integer} not null,
  "as_of" ${date},
  primary key ("batch")
);

create table loadstar_sources (
  "source" ${text} not null,
  "growth" ${text} not null,
  "highest_batch" ${integer} not null,
  "key" ${text} not null,
  "reading" ${text} not null,
  "mark" ${integer}
);

create table loadstar_tables (
  "name" ${text} not null,
  "shape" ${text} not null,
  "published" ${text}
);

create table loadstar_migrations (
  "version" ${integer} not null,
  "description" ${text} not null,
  "statements" ${text} not null
);

-- The moments at which each version of a dimension with history was observed.
create table loadstar_observations (
  "table" ${text} not null,
  "version" ${integer} not null,
  "moment" ${timestamp} not null,
  "derived" ${integer} not null
);

create index loadstar_observations_by_version on loadstar_observations ("version");
