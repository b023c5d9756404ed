edge: HAS_STAGE
doc: The stage is part of the pipeline.
owner: to
headings: {out: Stages, in: Stage of}
rules:
  - {from: {Pipeline: pipeline_id}, to: {Stage: id}}
