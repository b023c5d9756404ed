edge: TRIGGERED_BY_PIPELINE
doc: The job mirrors the status of a pipeline in another project.
owner: from
headings: {out: Mirrors, in: Mirrored by}
rules:
  - {from: {Job: id}, to: {Pipeline: upstream_pipeline_id}}
