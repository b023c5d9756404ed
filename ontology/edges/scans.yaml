edge: SCANS
doc: The scanner has reported on the project.
owner: from
headings: {out: Scans, in: Scanners}
rules:
  - {from: {VulnerabilityScanner: id}, to: {Project: project_id}}
