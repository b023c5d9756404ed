edge: HAS_FINDING
doc: The target is where the vulnerability is, or a result of the scan.
owner: to
headings: {out: Findings, in: Finding of}
rules:
  - {from: {Vulnerability: id}, to: {VulnerabilityOccurrence: finding_id}, owner: from}
  - {from: {SecurityScan: scan_id}, to: {Finding: id}}
