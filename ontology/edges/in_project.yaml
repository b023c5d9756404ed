edge: IN_PROJECT
doc: It belongs to the project.
owner: from
headings: {out: Project, in: Holds}
rules:
  - {from: {MergeRequest: id}, to: {Project: target_project_id}}
  - {from: {Note: id}, to: {Project: project_id}}
  - {from: {WorkItem: id}, to: {Project: project_id}}
  - {from: {MergeRequestDiff: id}, to: {Project: project_id}}
  - {from: {Pipeline: id}, to: {Project: project_id}}
  - {from: {Stage: id}, to: {Project: project_id}}
  - {from: {Job: id}, to: {Project: project_id}}
  - {from: {Deployment: id}, to: {Project: project_id}}
  - {from: {Environment: id}, to: {Project: project_id}}
  - {from: {Vulnerability: id}, to: {Project: project_id}}
  - {from: {VulnerabilityOccurrence: id}, to: {Project: project_id}}
  - {from: {Finding: id}, to: {Project: project_id}}
  - {from: {VulnerabilityIdentifier: id}, to: {Project: project_id}}
  - {from: {SecurityScan: id}, to: {Project: project_id}}
  - {from: {Milestone: id}, to: {Project: project_id}}
  - {from: {Label: id}, to: {Project: project_id}}
  - {from: {Package: id}, to: {Project: project_id}}
  - {from: {PackageFile: id}, to: {Project: project_id}}
  - {from: {Dependency: id}, to: {Project: project_id}}
  - {from: {ContainerRepository: id}, to: {Project: project_id}}
