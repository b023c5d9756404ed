edge: IN_PROJECT
doc: It belongs to the project.
owner: from
rules:
  - {from: {MergeRequest: id}, to: {Project: target_project_id}}
  - {from: {Note: id}, to: {Project: project_id}}
  - {from: {WorkItem: id}, to: {Project: project_id}}
