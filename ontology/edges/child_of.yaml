edge: CHILD_OF
doc: A job of the target triggered the source, in the same project or another.
owner: from
headings: {out: Upstream pipeline, in: Downstream pipelines}
rules:
  - {source: siphon_ci_sources_pipelines, from: {Pipeline: pipeline_id}, to: {Pipeline: source_pipeline_id}}
