-- Where the plans differ from core's default.sql.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" bigint not null, "id" mediumtext character
  set utf8mb4 /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */, "city" mediumtext character
  set utf8mb4 /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */,
    "valid_from" datetime(6),
    "valid_to" datetime(6),
... 3 #93d285fe
    index loadstar_key ("id"(255), "valid_from")) engine = InnoDB row_format = dynamic;
create table "dim_date" ("date_key" bigint not null,
... 1 #a63ba7f0
    "year" bigint,
    "quarter" bigint,
    "month" bigint,
    "month_name" mediumtext character
  set utf8mb4 /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */, "year_month" mediumtext character
... 1 #b5c59102
    "day" bigint,
    "weekday" mediumtext character
... 1 #b5c59102
    "weekday_number" bigint,
    "iso_year" bigint,
    "iso_week" bigint,
... 2 #e9d8763b
    "year_quarter" mediumtext character
... 2 #2f2e6196
    index loadstar_key ("date")) engine = InnoDB row_format = dynamic;
create table "fact_sale" ("customer_key" bigint not null,
    "date_key" bigint not null,
    "id" bigint,
... 1 #e9906712
    "_batch" bigint,
    "_run" bigint) engine = InnoDB row_format = dynamic;
create table "fact_basket" ("order_id" bigint,
    "lines" bigint,
... 34 #26ff928e

-- first build: load dim_customer
... 1 #70acfc62
  set "valid_from" = cast('0001-01-01 00:00:00' as datetime(6))
... 2 #5871becf
  set "valid_to" = cast('9999-12-31 00:00:00' as datetime(6))
... 2 #3d5ea61e
  set "is_current" = cast(1 as signed)
... 2 #2438f158
  set "is_inferred" = cast(0 as signed)
... 1 #0218989e
create table "loadstar_work_4_repeated" ("_k1" mediumtext character
... 1 #b5c59102
    index loadstar_key ("_k1"(255), "_k2")) engine = InnoDB as
... 1 #81742e60
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:59:59.999999' as datetime(6)) else cast("s". ... #9d404254
... 6 #86eacf80
analyze table "loadstar_work_4_repeated";
create table "loadstar_work_4_versions" ("_k1" mediumtext character
... 3 #5b3d067c
    row_number() over (partition by "g"."_k1", "g"."_k2" order by g._latest desc, g._position desc) as _rank,
    rank() over (partition by "g"."_k1", "g"."_k2" order by g._latest desc) as _tier
... 1 #54f6cac0
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:59:59.999999' as datetime(6)) else cast("s". ... #96ff991d
... 3 #407754a7
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:5 ... #42b41119
... 2 #5603ee1f
analyze table "loadstar_work_4_versions";
select cast(10 as signed);
... 1 #e3d6f3e7
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as d ... #1087ab3c
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 ... #5720eae0
... 6 #1aaaf859
  where 1 = 1 and (("s"."id" is null or case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:59:59.999999' as datetime(6)) else cas ... #055b6970
create table "loadstar_work_4_rejected" engine = InnoDB as
... 3 #1841652d
    (('{"id":' || (coalesce((cast(json_quote((cast("s"."id" as char character
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */)) as char character
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */),
    'null') || ',"city":')) || ((coalesce((cast(json_quote((cast("s"."city" as char character
... 2 #277bd8a8
    'null') || ',"changed":') || (coalesce((cast(json_quote((cast((cast(cast("s"."changed" as date) as char character
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */) as char character
... 1 #8af0360e
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */), 'null') || '}'))) as "values"
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 ... #df94ae3d
... 1 #055b6970
analyze table "loadstar_work_4_rejected";
analyze table "loadstar_rejects";
... 5 #e2cbbcab
  where "table" = 'dim_customer' and run < 1 and cast(unhex(sha2("values", 256)) as binary(32)) in (select cast(unhex(sha2("f"."values", 256)) as binary(32))
... 1 #ce111f4d
delete "loadstar_rejects"
... 11 #c9176aa2
  where v._rank > 1 and (not ("v"."_v1" <=> "w"."_v1"))) d;
create view "loadstar_work_4_members" as
... 2 #c90be960
    cast(0 as signed) as "is_inferred",
    case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:59:59.999999' as datetime(6)) else cast("s"."changed" as datetime(6)) end as "_at",
... 4 #20ad293e
  where not (("s"."id" is null or case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12-30 23:59:59.999999' as datetime(6)) else cast("s". ... #69951cd3
... 11 #40a0d690
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case when (cast("s"."changed" as datetime(6)) is null) then cast('0001-01-01 00:00:00' as datetime(6)) when (cast("s"."changed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6)))  ... #de0a674c
... 3 #d5fb81a4
  select -1, (cast(null as char character
... 2 #b797368b
    cast(null as datetime(6)),
... 1 #354b0d85
    cast(null as signed),
    cast(null as signed)
... 4 #9fb37109
create table "loadstar_work_4_observed" engine = InnoDB as
... 2 #99085051
analyze table "loadstar_work_4_observed";
create table "loadstar_work_4_affected" ("id" mediumtext character
... 1 #b5c59102
    index loadstar_key ("id"(255))) engine = InnoDB as
... 4 #c847c67c
analyze table "loadstar_work_4_affected";
create table "loadstar_work_4_timeline" ("id" mediumtext character
... 1 #b5c59102
    index loadstar_key ("id"(255), "_version")) engine = InnoDB as
... 1 #cff461a0
    cast(sum(t._starts) over (partition by "t"."id" order by "t"."_at" rows unbounded preceding) as signed) as _version
  from (select "t"."id" as "id", "t"."city" as "city", "t"."_at" as "_at", "t"."_derived" as "_derived", case when lag(t._at) over (partition by "t"."id" order by "t"."_at") is null or (not (lag("t"."city") over (partition by "t"."id" order by "t"."_at") <=> "t"."city")) then 1 else 0 end as _starts
... 10 #9c9737f2
analyze table "loadstar_work_4_timeline";
create table "loadstar_work_4_tiles" ("id" mediumtext character
... 3 #14a9c962
    coalesce(v._old, 0 + cast(sum(case when v._old is null then 1 else 0 end) over (order by "v"."id", v._from rows unbounded preceding) as signed)) as _key
... 1 #9daf301c
  from (select t.*, case when t._version = 1 then cast('0001-01-01 00:00:00' as datetime(6)) else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), cast('9999-12-31 00:00:00' as datetime(6))) as _to
... 5 #4439456e
analyze table "loadstar_work_4_tiles";
... 1 #70acfc62
  set valid_to = valid_from, is_current = cast(0 as signed)
  where "customer_key" in (select *
... 1 #58ac7538
  from (select "d"."customer_key"
... 3 #acf27378
  from "loadstar_work_4_tiles" v) once limit 9223372036854775807) detached);
... 6 #f2589066
update "dim_customer" d
  join "loadstar_work_4_tiles" v on "d"."customer_key" = v._old and ((not ("d"."city" <=> "v"."city")) or ((not ("d"."valid_from" <=> v._from)) or (not ("d"."is_inferred" <=> cast(0 as signed)))))
  set "d"."city" = "v"."city", "d"."valid_from" = v._from, "d"."is_inferred" = cast(0 as signed);
... 1 #f95f7026
  join "loadstar_work_4_tiles" v on "d"."customer_key" = v._old and ((not ("d"."valid_to" <=> v._to)) or (not ("d"."is_current" <=> (v._to = cast('9999-12-31 00:00:00' as datetime(6))))))
  set "d"."valid_to" = v._to, "d"."is_current" = (v._to = cast('9999-12-31 00:00:00' as datetime(6)));
... 1 #9ee8aa30
  select "v"."city",
    v._from,
    v._to,
    (v._to = cast('9999-12-31 00:00:00' as datetime(6))),
    cast(0 as signed),
    v._key,
    "v"."id"
... 2 #7bb01cec
delete "loadstar_observations"
  from "loadstar_observations"
... 4 #5a4a0172
  select 'dim_customer', v._key, t._at, t._derived, cast(null as datetime(6))
... 2 #15d85b63
analyze table "loadstar_observations";
... 1 #da87029c
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), cast('0001-01-01 00:00:00' as datetime(6))) as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), cast('9999-12-31 00:00:00' as datetime(6))) as _after
... 3 #8f05fbb0
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = cast('9999-12-31 00:00:00' as datetime(6)));
... 5 #66a869d0
analyze table "dim_customer";
... 6 #831506ff

-- first build: load dim_date
... 1 #4e53ab9c
  where not ("date" between cast('1900-01-01' as date) and cast('2100-12-31' as date));
update "dim_date" d
  join (select "s"."date"
  from "dim_date" "s") "s" on "d"."date" = "s"."date"
  set "d"."year" = cast(year("s"."date") as signed),
    "d"."quarter" = cast(quarter("s"."date") as signed),
    "d"."month" = cast(month("s"."date") as signed),
    "d"."month_name" = case when 'January February March April May June July August September October November December' is null or ' ' is null or case when cast(month("s"."date") as signed) < -1000000000 then -1000000000 when cast(month("s"."date") as signed) > 1000000000 then 1000000000 else cast( ... #8ac84a14
    "d"."year_month" = substr((cast(cast("s"."date" as date) as char character
... 1 #b301f7e4
    (1),
    (7)),
    "d"."day" = cast(day("s"."date") as signed),
    "d"."weekday" = case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date")  ... #84cc4973
    ' ',
    if(coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end = 0 then null else case when cast(weekday("s"."date") + 1 as signed) < ... #340c01a9
    coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end = 0 then null else case when cast(weekday("s"."date") + 1 as signed) < -1 ... #26979fac
    greatest(0, coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end = 0 then null else case when cast(weekday("s"."date") + 1 as  ... #39063c71
    if(if(coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end = 0 then null else case when cast(weekday("s"."date") + 1 as signed ... #9307d0de
... 1 #26979fac
    greatest(0, coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end = 0 then null else case when cast(weekday("s"."date") + 1 as  ... #fc3d7b4f
    char_length(substring_index('Monday Tuesday Wednesday Thursday Friday Saturday Sunday', ' ', if(coalesce(case when case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."dat ... #a374a3b6
    1)) when abs(case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) end) = 1 then 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' else '' end,
    "d"."weekday_number" = cast(weekday("s"."date") + 1 as signed),
    "d"."iso_year" = cast(yearweek("s"."date",
    3) div 100 as signed),
    "d"."iso_week" = cast(week("s"."date",
    3) as signed),
    "d"."is_weekend" = (cast(weekday("s"."date") + 1 as signed) >= cast(6 as signed)),
    "d"."week_start" = coalesce(case when (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) >= -3660000 and (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) <= 3660000 then case when timestampdiff(second,
    timestamp '0001-01-01 00:00:00',
    "s"."date") + (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) * 86400 between 0 and 315537897599 then cast("s"."date" + interval ((((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) * 1) day as date) end end,
    case when (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) is not null and "s"."date" is not null then cast(9223372036854775807 + length('loadstar: date_add leaves the years 1 to 9999') as date) end),
    "d"."year_quarter" = (substr((cast(cast("s"."date" as date) as char character
... 2 #27b6f292
    (4)) || ('-Q' || (cast(cast(cast(quarter("s"."date") as signed) as decimal(20,0)) as char character
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */)));
... 2 #637cfe90
    cast(null as date),
... 17 #2b74a02c
create table "loadstar_work_5_span" engine = InnoDB as
  select coalesce(case when cast(year("e"."earliest") as signed) between 1 and 9999 and cast(1 as signed) between 1 and 12 and cast(1 as signed) between 1 and 31 then case when cast(1 as signed) <= 28 or cast(day(cast((date '0001-01-01' + interval (cast(year("e"."earliest") as signed) * 12 + cast(1  ... #f6d1e9bd
    ((timestampdiff(microsecond, coalesce(case when cast(year("e"."earliest") as signed) between 1 and 9999 and cast(1 as signed) between 1 and 12 and cast(1 as signed) between 1 and 31 then case when cast(1 as signed) <= 28 or cast(day(cast((date '0001-01-01' + interval (cast(year("e"."earliest") a ... #f4e595fe
... 3 #212a252f
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date)) e
  where ((timestampdiff(microsecond, coalesce(case when cast(year("e"."earliest") as signed) between 1 and 9999 and cast(1 as signed) between 1 and 12 and cast(1 as signed) between 1 and 31 then case when cast(1 as signed) <= 28 or cast(day(cast((date '0001-01-01' + interval (cast(year("e"."earliest ... #034ab7c0
... 2 #07120c56
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date));
analyze table "loadstar_work_5_span";
... 3 #b288e882
  select (((cast(year("s"."date") as signed) * cast(10000 as signed)) + (cast(month("s"."date") as signed) * cast(100 as signed))) + cast(day("s"."date") as signed)),
... 1 #d36bf3dd
    cast(year("s"."date") as signed),
    cast(quarter("s"."date") as signed),
    cast(month("s"."date") as signed),
    case when 'January February March April May June July August September October November December' is null or ' ' is null or case when cast(month("s"."date") as signed) < -1000000000 then -1000000000 when cast(month("s"."date") as signed) > 1000000000 then 1000000000 else cast(month("s"."date") a ... #c67cca95
    substr((cast(cast("s"."date" as date) as char character
... 3 #7ce012e5
    cast(day("s"."date") as signed),
    case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or case when cast(weekday("s"."date") + 1 as signed) < -1000000000 then -1000000000 when cast(weekday("s"."date") + 1 as signed) > 1000000000 then 1000000000 else cast(weekday("s"."date") + 1 as signed) e ... #c541431e
... 9 #47d7cf2f
    cast(weekday("s"."date") + 1 as signed),
    cast(yearweek("s"."date",
... 1 #a207e365
    cast(week("s"."date",
... 1 #004a72a3
    (cast(weekday("s"."date") + 1 as signed) >= cast(6 as signed)),
    coalesce(case when (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) >= -3660000 and (((cast(weekday("s"."date") + 1 as signed) + cast(6 as signed)) % cast(7 as signed)) * -1) <= 3660000 then case when timestampdiff(second,
... 3 #e396f712
    (substr((cast(cast("s"."date" as date) as char character
... 3 #d587d9d6
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */)))
  from (select coalesce(case when cast(least(coalesce("numbers"."n", "span"."days"), coalesce("span"."days", "numbers"."n")) as signed) >= -3660000 and cast(least(coalesce("numbers"."n", "span"."days"), coalesce("span"."days", "numbers"."n")) as signed) <= 3660000 then case when timestampdiff(second ... #d745bf67
... 1 #8cf72eef
  cross join (select cast("digit1".n * 1 + "digit10".n * 10 + "digit100".n * 100 + "digit1000".n * 1000 + "digit10000".n * 10000 as signed) as n
... 53 #8c6e834a
analyze table "dim_date";
... 2 #35ec5903

-- first build: load fact_sale
... 2 #8b7bb1d7
  from (select cast(coalesce(sum(s."rows"), 0) as signed) as staged
... 5 #f59d2780
create table "loadstar_work_6_join1" (index loadstar_key ("_k1")) engine = InnoDB as
... 8 #e9e5d47e
analyze table "loadstar_work_6_join1";
... 6 #75c2348f
create table "loadstar_work_6_repeated" (index loadstar_key ("_k1")) engine = InnoDB as
... 9 #c106a1c6
analyze table "loadstar_work_6_repeated";
create table "loadstar_work_6_versions" (index loadstar_key ("_k1")) engine = InnoDB as
... 1 #cfee78cd
    row_number() over (partition by "g"."_k1" order by g._latest desc, g._position desc) as _rank,
    rank() over (partition by "g"."_k1" order by g._latest desc) as _tier
... 1 #fed15554
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case when (cast("j_orders"."placed" as datetime(6)) is null) then cast('9999-12-30 23:59:59.999999' as datetime(6)) when (cast("j_orders"."placed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as datetime(6))) then cast('9999-12 ... #54a4787d
... 7 #6a93084e
analyze table "loadstar_work_6_versions";
... 2 #c4bc0691
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(("s"."amount" > cast('0.00' as decimal(8,2))), cast(0 as signed)) then 3 when "s"."id" is null then 4 else 0 end as verdict
... 21 #e7f22c26
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and ("s"."amount" > cast('0.00' as decimal(8,2)))) and ("s"."id" is null);
... 6 #ad3c3107
create table "loadstar_work_6_span" engine = InnoDB as
... 11 #87f1a8cb
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null)))) t
... 5 #c2c047ec
analyze table "loadstar_work_6_span";
... 99 #e524a048
  from "dim_customer" d) + row_number() over (order by "o"."_k1"), "o"."_k1", (cast(null as char character
... 1 #b301f7e4
    cast('0001-01-01 00:00:00' as datetime(6)),
    cast('9999-12-31 00:00:00' as datetime(6)),
    cast(1 as signed),
    cast(1 as signed)
... 7 #0ee2dd89
  left join "dim_customer" "d1" on ("d1"."id" = "j_orders"."customer" and "d1"."valid_from" <= case when (cast("j_orders"."placed" as datetime(6)) is null) then cast('9999-12-30 23:59:59.999999' as datetime(6)) when (cast("j_orders"."placed" as datetime(6)) > cast('9999-12-30 23:59:59.999999' as dat ... #7bf37b56
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null) ... #c80d674a
... 7 #a979ae72
    cast(1 as signed) as "_run"
... 7 #aaab4fde
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and case when ("d1"."customer_key" is null and not ("j_orders"."customer ... #e07f4c44
... 10 #e8816404
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d2"."date_key" is null and not ("j_orders"."placed" is null))) t
... 11 #598f1791
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null))) t
... 1 #9897dc7c
create table "loadstar_work_6_unfound" ("_k1" mediumtext character
... 1 #b5c59102
    index loadstar_key ("_k1"(255))) engine = InnoDB as
... 11 #3fa34ac2
analyze table "loadstar_work_6_unfound";
... 14 #4161c460
  join (select cast(unhex(sha2(replace(replace(replace(case when length("d"."id") > char_length("d"."id") and "d"."id" regexp '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓Ⱥ-ʞͿ-Ϳϳ-ϳԦ-ԯჇ-ჿᎠ-ᏽᲀ-Ჿᶎ-ᶎⳲ-ⳳⴧ-ⴭꙠ-ꙡꚘ-ꚛꞍ-ꟶꭓ-ꮿ𐒰-𐓻𐲀-𐳲𑢠-𑣟𖹀-𖹿𞤀-𞥃]' then (select group_concat(coalesce(nullif(substr('ꟃꞔʂᶎꟈꟊⱥȼƚⱦɂƀʉʌɇɉɋɍɏϳԧԩԫԭԯⴧⴭꭰꭱꭲꭳꭴ ... #ede264a4
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */)) order by _place separator '')
  from json_table(concat('[0', repeat(',0', char_length("d"."id") - 1), ']'), '$[*]' columns (_place for ordinality)) as _letters) else (cast(lower(convert("d"."id" using utf8mb4) collate utf8mb4_unicode_520_ci) as char character
  set utf8mb4) /*M! collate utf8mb4_nopad_bin */ /*!80017 collate utf8mb4_0900_bin */) end,
... 1 #d15d3f7e
    ''),
... 2 #5248fe4f
    ' ',
... 1 #d15d5a03
    256)) as binary(32)) as "_f1",
    coalesce(min(case when not d.is_inferred then "d"."customer_key" end),
    min("d"."customer_key")) as _member
... 2 #d8bc7590
  group by 1) n on "n"."_f1" = cast(unhex(sha2(replace(replace(replace(case when length("o"."_k1") > char_length("o"."_k1") and "o"."_k1" regexp '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓Ⱥ-ʞͿ-Ϳϳ-ϳԦ-ԯჇ-ჿᎠ-ᏽᲀ-Ჿᶎ-ᶎⳲ-ⳳⴧ-ⴭꙠ-ꙡꚘ-ꚛꞍ-ꟶꭓ-ꮿ𐒰-𐓻𐲀-𐳲𑢠-𑣟𖹀-𖹿𞤀-𞥃]' then (select group_concat(coalesce(nullif(substr('ꟃꞔʂᶎꟈꟊⱥȼƚⱦɂƀʉ ... #e445a809
... 1 #d5b262ce
  from json_table(concat('[0', repeat(',0', char_length("o"."_k1") - 1), ']'), '$[*]' columns (_place for ordinality)) as _letters) else (cast(lower(convert("o"."_k1" using utf8mb4) collate utf8mb4_unicode_520_ci) as char character
... 7 #34b09218
    256)) as binary(32))
... 3 #0e01c86a
  from (select "s"."id" as "_k1", count(*) as _copies
... 1 #6636a6e5
  group by "s"."id"
  having count(*) > 1) counted;
... 13 #ad676101

-- first build: check fact_sale
... 2 #1dd07153
  where not ("s"."amount" < cast('1000.00' as decimal(8,2)));

-- first build: load fact_basket
... 1 #6f0708e0
create table "loadstar_work_7_groups" engine = InnoDB as
... 5 #7d24a4c2
  from (select "q"."order_id" as "_g1", count(*) as "_g2", case when not (sum("q"."amount") between -999999999999999999999999999999999999.99 and 999999999999999999999999999999999999.99) then cast(9223372036854775807 + length('loadstar: a sum is out of the range of decimal(38,2)') as decimal(38,2)) e ... #04b3eb11
... 3 #196efa1a
  group by 1 /*M! order by null */) "q_2";
analyze table "loadstar_work_7_groups";
... 3 #197c10a9
  select "g"."_g1" as "order_id",
    "g"."_g2" as "lines",
    "g"."_g3" as "total",
    "g"."_batch" as "_batch",
... 8 #69a14e44

-- first build: check dim_customer
... 3 #42f340f0
  from (select "s"."customer_key" as "_k1", count(*) as _copies
  from "dim_customer" "s"
  group by "s"."customer_key"
... 2 #061701b8
  from (select "s"."id" as "_k1", "s"."valid_from" as "_k2", count(*) as _copies
... 1 #fc135c72
  group by "s"."id", "s"."valid_from"
... 25 #d39dbffc
  group by 1) n on "n"."_f1" = cast(unhex(sha2(replace(replace(replace(case when length("i"."id") > char_length("i"."id") and "i"."id" regexp '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓Ⱥ-ʞͿ-Ϳϳ-ϳԦ-ԯჇ-ჿᎠ-ᏽᲀ-Ჿᶎ-ᶎⳲ-ⳳⴧ-ⴭꙠ-ꙡꚘ-ꚛꞍ-ꟶꭓ-ꮿ𐒰-𐓻𐲀-𐳲𑢠-𑣟𖹀-𖹿𞤀-𞥃]' then (select group_concat(coalesce(nullif(substr('ꟃꞔʂᶎꟈꟊⱥȼƚⱦɂƀʉʌɇɉ ... #ecdf6875
... 1 #d5b262ce
  from json_table(concat('[0', repeat(',0', char_length("i"."id") - 1), ']'), '$[*]' columns (_place for ordinality)) as _letters) else (cast(lower(convert("i"."id" using utf8mb4) collate utf8mb4_unicode_520_ci) as char character
... 10 #85d3f8b5

-- first build: check dim_date
... 1 #da87029c
  from (select "s"."date_key" as "_k1", count(*) as _copies
  from "dim_date" "s"
  group by "s"."date_key"
... 2 #061701b8
  from (select "s"."date" as "_k1", count(*) as _copies
... 1 #8f2c4522
  group by "s"."date"
... 5 #032566aa

-- first build: load mart_by_city
create table "mart_by_city" ("customer_city" mediumtext character
... 1 #b5c59102
    "revenue" decimal(38,2)) engine = InnoDB row_format = dynamic;
... 3 #5d5cd2c6
  from (select "customer"."city" as "_b1", case when not (sum("_fact"."amount") between -999999999999999999999999999999999999.99 and 999999999999999999999999999999999999.99) then cast(9223372036854775807 + length('loadstar: a sum is out of the range of decimal(38,2)') as decimal(38,2)) else cast(sum ... #7fbce98a
... 2 #c5a73ec0
  group by 1 /*M! order by null */) "q" order by "q"."_b1" is null, "q"."_b1";

-- new files: load dim_customer
create table "loadstar_work_4_input" engine = InnoDB as
... 4 #ea15dab4
analyze table "loadstar_work_4_input";
... 55 #5c785a68
create table "loadstar_work_4_rejected_others" engine = InnoDB as
... 1 #c8686270
  from (select r.*, row_number() over (partition by cast(unhex(sha2("r"."values", 256)) as binary(32)) order by r.run desc) as _place
... 1 #5bc2cc7b
  where r."table" = 'dim_customer' and run < 2 and cast(unhex(sha2("values", 256)) as binary(32)) in (select cast(unhex(sha2("f"."values", 256)) as binary(32))
  from "loadstar_work_4_rejected" f) and (cast(unhex(sha2("file", 256)) as binary(32)) in (select cast(unhex(sha2("f"."file", 256)) as binary(32))
  from "loadstar_work_4_rejected" f) or cast(unhex(sha2("file", 256)) as binary(32)) not in (select cast(unhex(sha2("b"."unit", 256)) as binary(32))
... 2 #9359fdb2
  join (select cast(unhex(sha2("f"."values", 256)) as binary(32)) as _entry, count(*) as _copies
... 1 #9bdcd92c
  group by 1) n on n._entry = cast(unhex(sha2("r"."values", 256)) as binary(32))
... 1 #b3dd0c4e
analyze table "loadstar_work_4_rejected_others";
... 3 #b239a1f2
  where "table" = 'dim_customer' and run < 2 and cast(unhex(sha2("values", 256)) as binary(32)) in (select cast(unhex(sha2("f"."values", 256)) as binary(32))
... 89 #85025c27
    coalesce(v._old, 10 + cast(sum(case when v._old is null then 1 else 0 end) over (order by "v"."id", v._from rows unbounded preceding) as signed)) as _key
... 67 #6925d6e8

-- new files: load fact_sale
create table "loadstar_work_6_input" engine = InnoDB as
... 4 #782da8b6
analyze table "loadstar_work_6_input";
... 193 #f8d92d12
create table "loadstar_work_6_added" engine = InnoDB as
... 5 #f0a6bbe8
    cast(2 as signed) as "_run"
... 6 #78e2c548
analyze table "loadstar_work_6_added";
... 87 #c1351edd

-- new files: check fact_sale
... 3 #aa4c4881

-- new files: load fact_basket
create table "loadstar_work_7_input" engine = InnoDB as
... 4 #3f398fb7
analyze table "loadstar_work_7_input";
... 16 #fd2cb05e
create table "loadstar_work_7_added" engine = InnoDB as
... 7 #6a92c622
analyze table "loadstar_work_7_added";
... 8 #0041639e

-- new files: check dim_customer

-- new files: check dim_date
... 14 #b05589f0

-- new files: load mart_by_city
... 7 #5b5d97e0
