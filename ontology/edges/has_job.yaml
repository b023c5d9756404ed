edge: HAS_JOB
doc: The job is part of it.
owner: to
headings: {out: Jobs, in: Job of}
rules:
  - {from: {Stage: stage_id}, to: {Job: id}}
  - {from: {Pipeline: commit_id}, to: {Job: id}}
