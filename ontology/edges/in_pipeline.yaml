edge: IN_PIPELINE
doc: It ran as part of the pipeline.
owner: from
headings: {out: Pipeline, in: Ran}
rules:
  - {from: {Job: id}, to: {Pipeline: commit_id}}
  - {from: {SecurityScan: id}, to: {Pipeline: pipeline_id}}
