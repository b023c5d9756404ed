edge: RAN_BY
doc: The job made the report.
owner: from
headings: {out: Job, in: Scans}
rules:
  - {from: {SecurityScan: id}, to: {Job: build_id}}
