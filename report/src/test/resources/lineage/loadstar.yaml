# A transform that reads a later one, a select in a file, and saved selects over the star and over staging.
name: club
vars: {floor: "0", hidden: Atlantis}
sources:
  crm: {path: "${env:INBOX}/crm.csv"}
  webshop: {path: webshop.csv}
  payments: {path: payments.csv, columns: {day: date, amount: "decimal(9,2)"}}
transforms:
  spending:
    file: spending.sql
    key: [email, day]
    checks: {positive: total > 0}
  people:
    description: Everyone, from both systems.
    select: |
      select lower(email) as email, city from crm where city <> '${hidden}'
      union select mail, town from webshop
    key: email
dimensions:
  person: {from: people, key: email, columns: [email, city]}
  date: {calendar: {}}
facts:
  visit:
    grain: one row per person and day
    from: spending
    dimensions: {person: email, date: day}
    columns: {paid: sum(total)}
metrics:
  revenue: {fact: visit, value: sum(paid)}
queries:
  cities: {metrics: revenue, by: person.city, materialize: true}
  best: {select: "select max(revenue) as most from mart_cities"}
  raw: {select: "select count(*) as n from payments"}
  towns: {select: "select city, count(*) as n from people group by 1 order by 2 desc", materialize: true}
