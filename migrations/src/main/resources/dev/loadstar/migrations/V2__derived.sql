-- The flat views and the marts that loadstar made.
create table loadstar_derived (
  "name" ${text} not null,
  "kind" ${text} not null,
  "definition" ${text} not null,
  "shape" ${text} not null,
  "columns" ${text} not null,
  "rows" ${integer} not null
);

-- What each source was when it was last staged, so that it can be published without being asked again.
create table loadstar_receipts (
  "source" ${text} not null,
  "definition" ${text} not null,
  "fields" ${text} not null,
  "used" ${text} not null,
  "day" ${date}
);
