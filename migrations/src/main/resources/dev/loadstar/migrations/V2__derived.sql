-- The flat views and the marts that loadstar made.
create table loadstar_derived (
  "name" ${text} not null,
  "kind" ${text} not null,
  "definition" ${text} not null,
  "shape" ${text} not null,
  "columns" ${text} not null,
  "rows" ${integer} not null
);
