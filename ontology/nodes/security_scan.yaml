node: SecurityScan
doc: One security report of one job.
table: gl_security_scan
source: siphon_security_scans
place: {project: project_id}
card: {title: scan_type, state: status}
properties:
  scan_type: {type: enum, doc: "SAST, dependency scanning and so on."}
  status: {type: enum, doc: Whether GitLab could read the report.}
  latest: {type: bool, doc: Whether it is from the job's last try.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: int, doc: Its project.}
  pipeline_id: {type: optional int, doc: Its pipeline.}
  build_id: {type: int, doc: Its job.}
