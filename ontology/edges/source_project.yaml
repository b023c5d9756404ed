edge: SOURCE_PROJECT
doc: The merge request's source branch is in the project.
owner: from
headings: {out: Source project, in: Source of}
rules:
  - {from: {MergeRequest: id}, to: {Project: source_project_id}}
