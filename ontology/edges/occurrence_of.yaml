edge: OCCURRENCE_OF
doc: The vulnerability tracks the occurrence.
owner: from
headings: {out: Tracked as, in: Occurrences}
rules:
  - {from: {VulnerabilityOccurrence: id}, to: {Vulnerability: vulnerability_id}}
