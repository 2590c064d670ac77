# yaml-language-server: $schema=../../schema/loadstar.schema.json
#
# The star of examples/recruiting, read from the three servers of a running applicant tracker. Each build asks each
# server only for what has changed since the last. README.md says how to try it.
name: recruiting_live

sources:
  stores:
    jdbc: {url: "${env:LOADSTAR_MYSQL_URL}", table: stores}
    key: code
    incremental: {watermark: updated_at, lookback: 1h}
  positions:
    jdbc: {url: "${env:LOADSTAR_MYSQL_URL}", table: positions}
    key: code
    incremental: {watermark: updated_at, lookback: 1h}
  applications:                            # {application_id, job: {store, position}, channel, updated_at}
    mongodb: {url: "${env:LOADSTAR_MONGODB_URL}", database: recruiting, collection: applications}
    key: application_id
    incremental: {watermark: updated_at, lookback: 1h}
    columns: {application_id: integer, updated_at: timestamp}
  events:
    elasticsearch: {url: "${env:LOADSTAR_ELASTICSEARCH_URL}", index: recruiting-events}
    key: event_id
    incremental: {watermark: happened_at, lookback: 1h}
    columns: {event_id: integer, application_id: integer, happened_at: timestamp}
    checks:
      known_event: event in ('applied', 'hired', 'rejected')

dimensions:
  store:
    from: stores
    key: code
    columns: [code, name, brand, region]   # brand and region describe a store, so they need no table of their own
  position:
    from: positions
    key: code
    columns: [code, title, area]
  channel:
    key: code
    columns: [code, name, is_paid]
    rows:
      - [board, Job board, true]
      - [referral, Referral, false]
      - [site, Careers site, false]
      - [walk_in, Walk-in, false]
  date:
    calendar: {}
  hour:
    clock: hour

facts:
  hiring:
    grain: one row per hour, store, position and channel in which something happened
    from: events
    join:
      applications: application_id = applications.application_id
    dimensions:
      date: happened_at
      hour: happened_at
      store: applications.job_store
      position: applications.job_position
      channel: applications.channel
    columns:                               # aggregates, so the fact is grouped by its roles
      applicants: count(case when event = 'applied' then 1 end)
      hires: count(case when event = 'hired' then 1 end)
      rejections: count(case when event = 'rejected' then 1 end)

metrics:
  applicants: {fact: hiring, value: sum(applicants), format: integer, description: Applications received.}
  hires: {fact: hiring, value: sum(hires), format: integer, description: Applicants who were hired.}
  rejections: {fact: hiring, value: sum(rejections), format: integer, description: Applicants who were turned down.}

queries:
  headline:
    description: The funnel as a whole.
    metrics: [applicants, hires, rejections]
    chart: number
  hourly:
    description: The funnel, hour by hour.
    metrics: [applicants, hires, rejections]
    by: [date.date, hour.hour]
    chart: table
