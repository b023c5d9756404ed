node: Finding
doc: One result of one security scan, on any branch.
table: gl_finding
source: siphon_security_findings
place: {project: project_id}
card: {title: name, state: severity, confidential: "true"}
properties:
  uuid: {type: text, from: toString(uuid), doc: What identifies it from scan to scan.}
  name: {type: text, from: "JSONExtractString(finding_data, 'name')", doc: The scanner's title for it.}
  description: {type: text, from: "JSONExtractString(finding_data, 'description')", doc: What the weakness is.}
  solution: {type: text, from: "JSONExtractString(finding_data, 'solution')", doc: How the scanner says to fix it.}
  severity: {type: enum, doc: "Info, unknown, low, medium, high or critical."}
  deduplicated: {type: bool, doc: Whether it is the one kept among equal results of its pipeline.}
  overridden_uuid:
    {type: text, from: toString(overridden_uuid), doc: The uuid it had before GitLab matched it with an earlier one.}
  project_id: {type: int, doc: Its project.}
  scan_id: {type: int, doc: Its scan.}
  scanner_id: {type: int, doc: What found it.}
