edge: TRIGGERS_PIPELINE
doc: The job started the pipeline.
owner: to
headings: {out: Triggers, in: Triggered by}
rules:
  - {source: siphon_ci_sources_pipelines, from: {Job: source_job_id}, to: {Pipeline: pipeline_id}}
