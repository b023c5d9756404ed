edge: DETECTED_BY
doc: The scanner reported it.
owner: from
headings: {out: Found by, in: Found}
rules:
  - {from: {VulnerabilityOccurrence: id}, to: {VulnerabilityScanner: scanner_id}}
  - {from: {Finding: id}, to: {VulnerabilityScanner: scanner_id}}
