edge: HAS_HEAD_PIPELINE
doc: The pipeline is the one for the merge request's newest commit.
owner: from
headings: {out: Latest pipeline, in: Latest pipeline of, order: 9}
rules:
  - {from: {MergeRequest: id}, to: {Pipeline: head_pipeline_id}}
